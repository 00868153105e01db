"""What a URL stands for. Only its parts are kept, so a report cannot aim a request."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

_NAME = r"(?!\.\.?(?:/|$))[\w.-]+"
_REPOSITORY = rf"/(?P<repository>{_NAME}/{_NAME})"
_ISSUE = re.compile(
    rf"(?:/repos)?{_REPOSITORY}/(?:issues|pull)/(?P<number>\d{{1,9}})(?:/\w*)?", re.A
)
_GIST = re.compile(r"(?:/[\w-]+)?/(?P<id>[0-9a-f]{5,40})(?:/(?:.*/)?(?P<file>[^/]*))?", re.A)
_FILE = re.compile(rf"{_REPOSITORY}/(?:blob/|raw/)?(?P<ref>{_NAME})/(?P<path>.+)", re.A)
_COLAB = ("colab.research.google.com", "colab.sandbox.google.com")
_URL = re.compile(r"https?://[^\s<>\"'`()\[\]]++")
# The TFLite converter's form brings these with it.
_TEMPLATES = ("e96a4270b953201d5362c61c1e8b78aa", "0dfeb28255e189c5c48d9093f296e9a8")


@dataclass(frozen=True)
class Issue:
    repository: str
    number: int
    comment: int | None = None


@dataclass(frozen=True)
class Gist:
    id: str
    file: str = ""


@dataclass(frozen=True)
class RepositoryFile:
    repository: str
    ref: str
    path: str


@dataclass(frozen=True)
class Unreadable:
    """Something that may hold the code, but that has to be fetched by hand."""

    what: str


Link = Issue | Gist | RepositoryFile | Unreadable


def parse_link(url: str, own_host: str = "github.com") -> Link | None:
    """`own_host` is that of a GitHub Enterprise server.

    >>> parse_link("https://github.com/keras-team/keras/issues/7#issuecomment-12")
    Issue(repository='keras-team/keras', number=7, comment=12)
    """
    try:
        parts = urlsplit(url[:2000])
    except ValueError:
        return None
    host, path = (parts.hostname or "").removeprefix("www."), unquote(parts.path)
    if ".." in path.split("/"):
        return None
    if host in _COLAB:
        kind, _, rest = path[1:].partition("/")
        if kind == "drive":
            return Unreadable("a notebook on Google Drive, which may be private")
        host, path = {"gist": "gist.github.com", "github": "github.com"}.get(kind, ""), f"/{rest}"
    if host in ("gist.github.com", "gist.githubusercontent.com"):
        gist = _GIST.fullmatch(path)
        return (
            Gist(gist["id"], gist["file"] or parts.fragment.removeprefix("file-")) if gist else None
        )
    if host.startswith(("user-images.", "private-user-images.")) or "/assets/" in path:
        return Unreadable("a screenshot")
    if host not in ("github.com", "api.github.com", "raw.githubusercontent.com", own_host):
        return None
    if issue := _ISSUE.fullmatch(path):
        comment = re.fullmatch(r"issuecomment-([0-9]{1,18})", parts.fragment)
        return Issue(issue["repository"], int(issue["number"]), comment and int(comment[1]))
    if re.search(r"/files/\d", path):
        return Unreadable(f"the attachment {path.rpartition('/')[2]}")
    file = _FILE.fullmatch(path)
    if file and file["path"].endswith((".py", ".ipynb", ".md")):
        return RepositoryFile(file["repository"], file["ref"], file["path"])
    return None


def links_in(text: str) -> Iterator[Gist | RepositoryFile | Unreadable]:
    """Those that may hold the code. A link to a .py file is nearly always to TensorFlow's own."""
    for url in dict.fromkeys(_URL.findall(text)):
        match link := parse_link(url.rstrip(".,;:!?")):
            case Gist() if link.id not in _TEMPLATES:
                yield link
            case RepositoryFile() if link.path.endswith(".ipynb"):
                yield link
            case Unreadable():
                yield link
