"""Finding the document that holds a report's code: the text itself, a link in it, or a comment."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path, PurePosixPath

from tfrepro.errors import HarnessError, InputError
from tfrepro.files import read_text
from tfrepro.triage.reading.documents import Document, read_document
from tfrepro.triage.reading.github import MAX_BYTES, GitHub
from tfrepro.triage.reading.links import (
    Gist,
    Issue,
    RepositoryFile,
    Unreadable,
    links_in,
    parse_link,
)

STANDARD_INPUT = "-"

_MAX_FOLLOWED = 5


@dataclass
class Source:
    first: Document
    slug: str
    title: str = ""
    url: str = ""
    context: str = ""
    """The issue's body, when `first` is a comment on it."""
    comments: Iterable[Document] = ()
    passed_over: list[str] = field(default_factory=list)
    """Places that may hold the code, and could not be read."""


def is_url(name: str) -> bool:
    return bool(re.match(r"\s*(?:https?://|(?:gist\.|www\.)?github\.com/)", name, re.I))


def open_source(name: str, github: GitHub) -> Source:
    if name == STANDARD_INPUT:
        text = read_text(Path("/dev/stdin"), MAX_BYTES)
        return Source(read_document("standard input", text), "")
    if not is_url(name):
        path = Path(name)
        return Source(read_document(name, read_text(path, MAX_BYTES), path.suffix), path.stem)
    url = name.strip() if "://" in name else f"https://{name.strip()}"
    match link := parse_link(url, github.host):
        case Issue():
            return _issue(link, url, github)
        case Gist():
            title, document = _gist(link, github)
            return Source(document, f"gist-{link.id[:8]}", title, url)
        case RepositoryFile():
            return Source(_file(link, github), PurePosixPath(link.path).stem, url=url)
        case Unreadable():
            raise InputError(f"{name}: is {link.what}. Download it, and name the file.")
    raise InputError(
        f"{name}: is not a GitHub issue, comment, gist or file. Download it, and name the file."
    )


def document_with_code(source: Source, github: GitHub) -> Document:
    """The first with a complete script; else the first with any. Raises InputError if none has."""
    fallback = None
    for document in _documents(source, github):
        if document.candidates and document.candidates[0].ends_the_search:
            return document
        if document.candidates and fallback is None:
            fallback = document
    if fallback:
        return fallback
    found = "; ".join(dict.fromkeys(source.passed_over))
    remedy = f" It has {found}. Save the code as a file, and name that." if found else ""
    raise InputError(f"{source.first.name}: holds no Python code.{remedy}")


def _documents(source: Source, github: GitHub) -> Iterator[Document]:
    followed: set[Gist | RepositoryFile] = set()
    has_code = bool(source.first.candidates)
    for document in chain([source.first], source.comments):
        yield document
        for link in links_in(document.prose):
            if isinstance(link, Unreadable):
                source.passed_over.append(link.what)
            elif isinstance(link, RepositoryFile) and has_code:
                # It is mostly the tutorial that the reporter set out from, which has no bug.
                source.passed_over.append(f"a link to {link.path} in {link.repository}")
            elif link not in followed and len(followed) < _MAX_FOLLOWED:
                followed.add(link)
                try:
                    # With the token, a stranger's link could open one of the user's private files.
                    yield (
                        _gist(link, github)[1]
                        if isinstance(link, Gist)
                        else _file(link, github.anonymous())
                    )
                except (InputError, HarnessError) as error:
                    if isinstance(error, HarnessError) and not has_code:
                        raise
                    source.passed_over.append(f"a link to {str(error).rstrip('.')}")
        # Comments hold other people's variants and workarounds, so they are the last resort.
        if has_code:
            return


def _issue(link: Issue, url: str, github: GitHub) -> Source:
    issue = github.issue(link)
    # A transferred issue has a new repository and number.
    moved = parse_link(issue.html_url, github.host)
    home = moved if isinstance(moved, Issue) else link
    slug, name = (
        f"{home.repository.split('/')[1]}-{home.number}",
        f"{home.repository}#{home.number}",
    )
    if link.comment:
        comment = github.comment(replace(home, comment=link.comment))
        document = read_document(f"a comment on {name}", comment.body or "", ".md")
        return Source(document, slug, issue.title, comment.html_url or url, issue.body or "")
    comments = (
        read_document(post.html_url or f"a comment on {name}", post.body or "", ".md")
        for post in github.comments(home)
    )
    document = read_document(name, issue.body or "", ".md")
    return Source(document, slug, issue.title, issue.html_url or url, comments=comments)


def _gist(link: Gist, github: GitHub) -> tuple[str, Document]:
    title, files = github.gist(link)
    if not files:
        raise InputError(f"gist {link.id}: has no script, notebook or Markdown file.")

    def unlikeliness(path: str) -> tuple[bool, ...]:
        # GitHub's anchor for repro_1.py is file-repro_1-py.
        is_named = link.file.lower() in (path.lower(), re.sub(r"\W", "-", path.lower()))
        module = re.escape(path.removesuffix(".py"))
        is_module = any(re.search(rf"(?:import|from) {module}\b", t) for t in files.values())
        return not is_named, not path.endswith((".py", ".ipynb")), is_module

    main = min(files, key=unlikeliness)
    document = read_document(f"{main} of gist {link.id}", files[main], PurePosixPath(main).suffix)
    beside = {
        path: text
        for path, text in files.items()
        if path != main and PurePosixPath(path).stem in document.original
        if not path.endswith((".ipynb", ".md"))
    }
    return title, replace(document, files={**beside, **document.files})


def _file(link: RepositoryFile, github: GitHub) -> Document:
    name = f"{link.path} in {link.repository}"
    return read_document(name, github.file(link), PurePosixPath(link.path).suffix)
