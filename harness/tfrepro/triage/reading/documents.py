"""One text of a report (a script, a notebook or Markdown) and the scripts that it offers."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from tfrepro.errors import InputError
from tfrepro.files import MIB
from tfrepro.triage.reading.candidates import MAX_SNIPPETS, Candidate, candidates_of
from tfrepro.triage.reading.forms import Block, blocks_of
from tfrepro.triage.reading.notebooks import read_notebook
from tfrepro.triage.reading.snippets import Contents
from tfrepro.triage.syntax import parse

MAX_TEXT = 1 * MIB


@dataclass(frozen=True)
class Document:
    name: str
    original: str
    prose: str
    """Where to look for versions, tracebacks and links."""
    candidates: list[Candidate]
    shell: list[str]
    files: Mapping[str, str] = field(default_factory=dict)


def read_document(name: str, text: str, suffix: str = "") -> Document:
    """Without a telling suffix, the content says what it is."""
    contents = Contents()
    prose = text = _with_newlines(text)
    suffix = suffix.lower()
    if suffix == ".ipynb" or (suffix != ".py" and re.match(r'\s*+\{\s*+"\w+"\s*+:', text)):
        notebook = read_notebook(name, text)
        prose, cells = notebook.text[-MAX_TEXT:], list(map(_with_newlines, notebook.code))
        _require_small(name, sum(map(len, cells)))
    else:
        _require_small(name, len(text))
        is_script = suffix == ".py" or (suffix != ".md" and parse(text))
        cells = [text] if is_script else []
        prose = "" if is_script else text
        for block in [] if is_script else blocks_of(text):
            contents.add(block)
    for cell in cells:
        contents.add(Block(tuple(cell.split("\n")), fenced=True), only_code=True)
    snippets = contents.snippets
    if len(contents.one_liners) + (0 if cells else len(snippets)) > MAX_SNIPPETS:
        raise InputError(f"{name}: has more than the limit of {MAX_SNIPPETS} blocks of code.")
    if cells:
        has_code = any(each.tree is None or each.tree.body for each in snippets)
        candidates = [Candidate(snippets)] if has_code else []
    else:
        candidates = candidates_of(snippets)
    candidates += [Candidate([each], is_one_liner=True) for each in contents.one_liners]
    return Document(name, text, prose, candidates, contents.shell, contents.files)


def _with_newlines(text: str) -> str:
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _require_small(name: str, size: int) -> None:
    if size > MAX_TEXT:
        raise InputError(f"{name}: has more than the limit of 1 MiB of text and code.")
