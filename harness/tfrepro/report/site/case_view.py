"""What the page of a case tells: each check with its failures, boundaries and scripts."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tfrepro.cases.case import Row
from tfrepro.cases.model import Symptom
from tfrepro.envs.shelf import LockShelf
from tfrepro.judge.history import Change
from tfrepro.judge.messages import masked, plain
from tfrepro.judge.verdicts import Judgement, Verdict
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Judged, Line
from tfrepro.releases import Release, catalogue
from tfrepro.report.commands import repeat_command
from tfrepro.report.standing import Standing, Workaround, manner
from tfrepro.sizes import format_size

_FIRST_PACKAGES = ("Keras", "Python", "NumPy")
_MAX_MESSAGE = 1500


@dataclass(frozen=True)
class Outcome:
    """One distinct failure or reason, as it was last seen."""

    judgement: Judgement
    ranges: list[str]


@dataclass(frozen=True)
class Boundary:
    change: Change
    line: Line
    manners: list[str]
    main: list[tuple[str, str, str]]
    """Keras, Python and NumPy, each with its version before and after."""
    others: list[tuple[str, str, str]]
    """The other packages that differ."""
    new_warnings: list[str]


@dataclass(frozen=True)
class Grid:
    check: str
    lines: list[Line]
    readers: list[Release]


@dataclass(frozen=True)
class CheckView:
    row: Row
    symptom: str
    outcomes: list[Outcome]
    boundaries: list[Boundary]
    command: str
    workarounds: list[tuple[Workaround, list[str]]]
    """Each with the ranges on which it is proven."""
    controls: list[Row]


def check_views(standing: Standing, shelf: LockShelf) -> Iterator[CheckView]:
    for name in dict.fromkeys(line.row.name for line in standing.bug_lines):
        lead = standing.line_of(name)
        lines = [line for line in standing.bug_lines if line.row.name == name]
        yield CheckView(
            lead.row,
            _symptom_text(lead.row.symptom),
            _outcomes(lines),
            _boundaries(lines, shelf),
            repeat_command(_telling_cell(lead)),
            _workarounds(standing, lines),
            lead.row.controls,
        )


def grids(standing: Standing, columns: Sequence[Release]) -> Iterator[Grid]:
    """One for each check that has writers, with only the readers that it allows."""
    for name in standing.case.checks:
        if lines := [line for line in standing.lines if line.row.writer and line.row.name == name]:
            cells = (Cell(line.row, each, line.device) for line in lines for each in columns)
            readers = sorted({cell.release for cell in cells if not cell.skip_reason})
            yield Grid(name, lines, readers or list(columns))


def cell_details(standing: Standing, shelf: LockShelf) -> dict[str, Any]:
    """What an opened cell shows, by the number of its line and its release."""
    texts: dict[str, int] = {}
    lines = []
    for line in standing.lines:
        cells = {}
        for release, judged in line.cells.items():
            versions = versions_of(judged, shelf)
            facts = [f"{name} {versions[name]}" for name in _FIRST_PACKAGES if name in versions]
            if record := judged.record:
                facts += ["simulated devices"] * record.simulated + [f"recorded {record.date[:10]}"]
            cells[release.name] = {
                "word": judged.word,
                "text": texts.setdefault(_cell_text(judged), len(texts)),
                "facts": plain(" · ".join(facts)),
                "command": repeat_command(judged.cell) if judged.record else "",
            }
        lines.append({"name": plain(line.title), "cells": cells})
    title = plain(standing.case.file.title)
    return {"case": standing.case.slug, "title": title, "texts": list(texts), "lines": lines}


def full_text(judgement: Judgement) -> str:
    """The whole message where there is one, else the summary."""
    seen = judgement.observation
    if judgement.reason or not (seen and seen.chain):
        return judgement.summary
    message = seen.message[:_MAX_MESSAGE] + "…" * (len(seen.message) > _MAX_MESSAGE)
    text = ": ".join(filter(None, [seen.step, seen.type, message]))
    is_race = judgement.attempts > 1 and judgement.matched
    return f"{text}\n({judgement.matched} of {judgement.attempts} attempts)" if is_race else text


def _cell_text(judged: Judged) -> str:
    text = plain(full_text(judged.judgement))
    if judged.stale:
        return f"Its script, settings or packages have changed since it gave this:\n\n{text}"
    return text


def versions_of(judged: Judged, shelf: LockShelf) -> dict[str, str]:
    """The packages of the cell's last step. A stale cell had others, which are not known."""
    if judged.stale or not (judged.record and judged.record.observations):
        return {}
    request = judged.cell.runtimes[-1].request
    versions: dict[str, str] = {}
    for lock in filter(None, [shelf.find(request.base), shelf.find(request)]):
        versions |= {"Python": lock.python, **lock.versions}
    locked_keras = versions.pop("keras", "")
    keras = versions.get("tf-keras") or judged.record.keras or locked_keras
    versions |= {"Keras": keras, "NumPy": versions.pop("numpy", "")}
    return {name: version for name, version in versions.items() if version}


def _symptom_text(symptom: Symptom) -> str:
    wordings = " or ".join(f"“{wording}”" for wording in symptom.message or symptom.log)
    if symptom.log:
        return f"prints {wordings}"
    if symptom.hang:
        return "runs out of time"
    if symptom.memory:
        return f"grows by more than {format_size(symptom.memory)}"
    ending = (
        f"raises {symptom.raises}" if symptom.raises else f"dies of {' or '.join(symptom.signal)}"
    )
    return f"{ending} with {wordings}" if wordings else ending


def _qualified(ranges: Mapping[Line, str], lines: Sequence[Line]) -> list[str]:
    """Each range once, with the ways of running that have it, unless all of `lines` do."""
    manners = defaultdict(list)
    for line, text in ranges.items():
        manners[text].append(manner(line))
    texts = []
    for text, ways in manners.items():
        if any(ways) and not len(ways) == len(lines) > 1:
            text += f" ({'; '.join(way or 'by default' for way in ways)})"
        texts.append(text)
    return texts


def _outcomes(lines: Sequence[Line]) -> list[Outcome]:
    judgements: dict[object, Judgement] = {}
    ranges: dict[object, dict[Line, str]] = defaultdict(dict)
    for line in lines:
        for group in line.distinct_outcomes():
            judgement = group[-1].judgement
            if judgement.verdict is not Verdict.PASS:
                seen = judgement.observation
                key = judgement.verdict, masked(judgement.reason) or (seen and seen.signature)
                judgements.setdefault(key, judgement)
                ranges[key][line] = line.history.ranges(judged.cell.release for judged in group)
    outcomes = (Outcome(each, _qualified(ranges[key], lines)) for key, each in judgements.items())
    return sorted(outcomes, key=lambda each: list(Verdict).index(each.judgement.verdict))


def _boundaries(lines: Sequence[Line], shelf: LockShelf) -> list[Boundary]:
    """Writers share a boundary, since what changed there is the reader's."""
    alike = defaultdict(list)
    for line in lines:
        for change in line.history.changes:
            alike[change, line.row.keras, line.device, line.platform].append(line)
    return [_boundary(key[0], group, shelf) for key, group in alike.items()]


def _boundary(change: Change, lines: Sequence[Line], shelf: LockShelf) -> Boundary:
    before, after = lines[0].cells[change.before], lines[0].cells[change.after]
    old, new = versions_of(before, shelf), versions_of(after, shelf)
    differing = sorted(name for name in old | new if old.get(name) != new.get(name))
    known = set(map(masked, _warnings(before)))

    def compared(names: Sequence[str]) -> list[tuple[str, str, str]]:
        return [(name, old.get(name, "none"), new.get(name, "none")) for name in names]

    return Boundary(
        change,
        lines[0],
        list(filter(None, map(manner, lines))),
        compared([name for name in _FIRST_PACKAGES if name in old and name in new]),
        compared([name for name in differing if name not in _FIRST_PACKAGES]),
        [warning for warning in _warnings(after) if masked(warning) not in known],
    )


def _warnings(judged: Judged) -> tuple[str, ...]:
    return judged.judgement.observation.warnings if judged.judgement.observation else ()


def _telling_cell(line: Line) -> Cell:
    """The newest published release with the bug or, failing that, one on which it can run."""
    if broken := line.releases_with(Verdict.BUG):
        return line.cells[max(broken, key=lambda release: (not release.moves, release))].cell
    device = next(iter(line.row.check.requires.device), line.device)
    cells = [Cell(line.row, release, device) for release in reversed(catalogue().default)]
    return min(cells, key=lambda cell: (bool(cell.skip_reason), cell.expectation.verdict != "bug"))


def _workarounds(standing: Standing, lines: Sequence[Line]) -> list[tuple[Workaround, list[str]]]:
    found: dict[str, tuple[Workaround, dict[Line, str]]] = {}
    for line in lines:
        for workaround in standing.workarounds(line):
            _, proven = found.setdefault(workaround.row.name, (workaround, {}))
            if workaround.proven:
                proven[line] = workaround.proven
    return [(workaround, _qualified(proven, lines)) for workaround, proven in found.values()]
