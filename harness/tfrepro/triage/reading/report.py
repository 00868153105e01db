"""A report, read: its script, what that needs, and what the reporter saw."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tfrepro.cases.model import DEFAULT_KERAS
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
# `new` writes these into the user's project, where pytest would run a conftest.py or the
# case's __init__.py outside the sandbox, and tools take settings from files with other endings.
_SAFE_PATH = re.compile(
    r"(?!__init__\.py$)(?:\w[\w-]{0,99}/){0,5}(?!conftest\.py$)"
    r"\w[\w.-]{0,99}\.(?:py|txt|csv|tsv|json|pbtxt)",
    re.I,
)


@dataclass(frozen=True)
class Report:
    name: str
    """Where its script was found."""
    slug: str
    title: str
    url: str
    script: Script
    is_verbatim: bool
    is_borrowed: bool
    """Its script is from a link or a comment, not from its own text."""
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
    passed_over = [f"Passed over {place}." for place in dict.fromkeys(source.passed_over)][:10]
    if chosen.problem or whole.tree is None:
        more = [f"--candidate {candidate + 1} takes another block."]
        hints = [*more * (len(document.candidates) > candidate), *passed_over]
        raise InputError(" ".join([f"{document.name}: {chosen.problem or whole.problem}", *hints]))
    repaired = repair(whole.code, whole.tree)
    needs = needs_of(whole.code, whole.tree)
    documents = [source.first] if document is source.first else [source.first, document]
    installs = installs_of(line for each in documents for line in each.shell)
    prose = "\n\n".join([*(each.prose for each in documents), source.context])
    files, refused = _usable({**chosen.modules, **document.files})
    stated, failures = reported_in(prose), tuple(read_failures(prose))
    # Beside another failure, it is the usual noise of an interpreter's end.
    is_at_exit = _AT_EXIT in prose and all(failure.logged for failure in failures)
    script = Script(
        repaired.code,
        files,
        tuple(({name: name for name in repaired.packages} | installs.packages).values()),
        installs.keras or DEFAULT_KERAS,
        needs.devices,
        log=_AT_EXIT if is_at_exit else "",
    )
    notes = (
        *_notes_on_choice(document, chosen, candidate),
        *passed_over,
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
        document is not source.first,
        stated if stated.text else parse_version(installs.tensorflow),
        failures,
        needs.hosts,
        notes,
    )


def _chosen(document: Document, number: int) -> Candidate:
    if number > (count := len(document.candidates)):
        raise InputError(f"{document.name}: has no candidate {number}, only {count}.")
    return document.candidates[number - 1]


def _usable(files: Mapping[str, str]) -> tuple[dict[str, str], list[str]]:
    """Those that stay within the case's folder and clash with nothing, and the others' names."""
    usable: dict[str, str] = {}
    refused = []
    for given, text in files.items():
        path = given.removeprefix("/content/").removeprefix("./")
        if _SAFE_PATH.fullmatch(path) and path not in (SCRIPT_NAME, *usable) and len(usable) < 50:
            usable[path] = text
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
