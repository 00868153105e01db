"""A report, read: its script, what that needs, and what the reporter saw."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tfrepro.cases.model import DEFAULT_KERAS
from tfrepro.cases.scripts import CASE_FILE
from tfrepro.errors import InputError
from tfrepro.judge.observation import Observation
from tfrepro.judge.tracebacks import read_failures
from tfrepro.triage.reading.candidates import Candidate
from tfrepro.triage.reading.documents import Document
from tfrepro.triage.reading.github import GitHub
from tfrepro.triage.reading.needs import needs_of
from tfrepro.triage.reading.repairs import repair
from tfrepro.triage.reading.shell import installs_of
from tfrepro.triage.reading.snippets import Snippet
from tfrepro.triage.reading.sources import document_with_code, open_source
from tfrepro.triage.reading.versions import Reported, parse_version, reported_in
from tfrepro.triage.script import SCRIPT_NAME, Script

_AT_EXIT = "Exception ignored in"
_SAFE_PATH = re.compile(r"\w[\w.-]{0,99}(?:/\w[\w.-]{0,99}){0,5}")


@dataclass(frozen=True)
class Report:
    name: str
    """Where its script was found."""
    slug: str
    title: str
    url: str
    script: Script
    is_verbatim: bool
    reported: Reported
    failures: tuple[Observation, ...]
    hosts: tuple[str, ...]
    notes: tuple[str, ...]


def read_report(name: str, github: GitHub, candidate: int = 1) -> Report:
    """`name` is a path, a URL or `-`. Raises InputError, with the cause, if it gives no script."""
    source = open_source(name, github)
    document = document_with_code(source, github)
    chosen = _chosen(document, candidate)
    whole = Snippet(chosen.code, chosen.parts[0].block)
    if chosen.problem or whole.tree is None:
        more = " --candidate 2 takes another block." if len(document.candidates) > candidate else ""
        raise InputError(f"{document.name}: {chosen.problem or whole.problem}{more}")
    repaired = repair(whole.code, whole.tree)
    needs = needs_of(whole.code, whole.tree)
    documents = [source.first] if document is source.first else [source.first, document]
    installs = installs_of(line for each in documents for line in each.shell)
    prose = "\n\n".join([*(each.prose for each in documents), source.context])
    files, refused = _usable({**chosen.modules, **document.files})
    stated = reported_in(prose)
    script = Script(
        repaired.code,
        files,
        tuple(({name: name for name in repaired.packages} | installs.packages).values()),
        installs.keras or DEFAULT_KERAS,
        needs.devices,
        log=_AT_EXIT if _AT_EXIT in prose else "",
    )
    notes = (
        *_notes_on_choice(document, chosen, candidate),
        *(f"Passed over {place}." for place in dict.fromkeys(source.passed_over)),
        *repaired.notes,
        *installs.notes,
        *(f"The file {path!r} is left out: a case cannot hold that name." for path in refused),
        *needs.notes,
    )
    return Report(
        document.name,
        source.slug,
        source.title,
        source.url,
        script,
        script.code.strip() == source.first.original.strip(),
        stated if stated.text else parse_version(installs.tensorflow),
        tuple(read_failures(prose)),
        needs.hosts,
        notes,
    )


def _chosen(document: Document, number: int) -> Candidate:
    if number > (count := len(document.candidates)):
        raise InputError(f"{document.name}: has no candidate {number}, only {count}.")
    return document.candidates[number - 1]


def _usable(files: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Those that stay within the case's folder and clash with nothing, and the others' names."""
    taken = {SCRIPT_NAME, CASE_FILE}
    usable: dict[str, str] = {}
    refused = []
    for given, text in files.items():
        path = given.removeprefix("/content/").removeprefix("./")
        clashes = any(f"{a}/".startswith(f"{b}/") for t in taken for a, b in ((path, t), (t, path)))
        if _SAFE_PATH.fullmatch(path) and not clashes and len(usable) < 50:
            usable[path] = text
            taken.add(path)
        else:
            refused.append(given)
    return usable, refused[:10]


def _notes_on_choice(document: Document, chosen: Candidate, number: int) -> Iterator[str]:
    for other, candidate in enumerate(document.candidates[:6], 1):
        if other != number:
            lines = candidate.code.strip().split("\n")
            yield f"--candidate {other} is another script, which ends `{lines[-1].strip()[:60]}`."
    if dropped := [line for part in chosen.parts for line in part.dropped]:
        yield f"Dropped as not code: {_listed(dropped)}."
    if commented := [line for part in chosen.parts for line in part.commented]:
        yield f"Turned into comments: {_listed(commented)}."


def _listed(lines: list[str]) -> str:
    more = f" and {len(lines) - 5} more lines" if len(lines) > 5 else ""
    return ", ".join(f"`{line[:60]}`" for line in lines[:5]) + more
