"""`COMPATIBILITY.md`: checks down, releases across."""

import re
from urllib.parse import quote

from tfrepro.cases.case import Case
from tfrepro.files import write_text
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Judged, Line, Table

FILE_NAME = "COMPATIBILITY.md"

_INTRODUCTION = """\
# Compatibility

Written by `tfrepro run` and `tfrepro report` from the observations in this folder. Do not edit.

| Cell | Meaning |
|---|---|
| pass | the script ended normally |
| **bug** | the reported symptom showed (in k of n attempts, for a race) |
| other | it failed in another way: neither the bug nor a fix |
| skip | not run, for the reason below the table |
| error | the harness failed: says nothing about TensorFlow |
| stale | recorded before the script, its settings or its packages changed |
| (empty) | never run |

A minor stands for its newest patch. *Simulated* rows ran on logical CPU devices, which are no
evidence about GPUs or TPUs.
"""


def write_compatibility(project: Project, table: Table | None = None) -> None:
    table = table or Table.read(project.rows(), project.results, project.shelf)
    write_text(project.results.folder / FILE_NAME, compatibility(table))


def compatibility(table: Table) -> str:
    return "\n".join([_INTRODUCTION, *(_case(table, case) for case in table.lines)])


def escape(text: str) -> str:
    """One line that stays text, in a table cell too."""
    line = " ".join(plain(text).split())
    line = re.sub(r"[\\`*\[\]<>|~$&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", line)
    # GitHub makes links, mentions and cross-references of these even when they are escaped.
    return re.sub(r"(?<=@)(?=\w)|(?<=#)(?=\d)|(?<=:)(?=//)|(?<=www)(?=\.)", "&#8203;", line)


def link(text: str, url: str) -> str:
    return f"[{escape(text)}]({quote(url, safe=':/?#=&%+@,;')})" if url else escape(text)


def _case(table: Table, case: Case) -> str:
    lines = table.lines[case]
    releases = sorted({release for line in lines for release in line.cells})
    rows = [
        ["Check", "History", *(release.label for release in releases)],
        ["---"] * (len(releases) + 2),
    ]
    for line in lines:
        title = escape(line.title) + (" *(simulated)*" if line.simulated else "")
        cells = (_cell(line.cells.get(release)) for release in releases)
        rows.append([title, escape(table.sentence(line)), *cells])
    parts = [f"## {escape(case.slug)}", link(case.file.title, case.file.source)]
    if case.file.intended:
        parts.append(f"Intended behaviour, not a TensorFlow bug: {escape(case.file.intended)}")
    parts.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    parts.append("\n".join(note for line in lines for note in _notes(line)))
    return "\n\n".join(filter(None, parts)) + "\n"


def _cell(judged: Judged | None) -> str:
    if judged is None:
        return ""
    judgement = judged.judgement
    if judged.word != Verdict.BUG:
        return "skip" if judged.word == Verdict.SKIPPED else judged.word
    return "**bug**" + (f" {judgement.matched} of {judgement.attempts}" * (judgement.attempts > 1))


def _notes(line: Line) -> list[str]:
    """Each distinct reason and failure once, with its range."""
    return [
        f"- {escape(line.title)}, {group[0].verdict} on"
        f" {line.history.ranges(judged.cell.release for judged in group)}:"
        f" {escape(group[-1].judgement.summary[:200])}"
        for group in line.distinct_outcomes()
        if group[0].verdict is not Verdict.PASS
    ]
