"""The answers of `upgrade` and `match`, as text for a terminal and as JSON values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line
from tfrepro.releases import Release
from tfrepro.report.match import Match
from tfrepro.report.standing import Standing, State, Workaround, line_name, scripts_of
from tfrepro.report.terminal import wrapped
from tfrepro.report.upgrade import Effect, Impact, Move, Side

_MAX_MOVES = 4
_MAX_APIS = 3
_MAX_CHANGED_LINES = 8
_INDENT = " " * 4


def upgrade_document(impacts: Sequence[Impact]) -> list[dict[str, Any]]:
    return [
        {
            **_case_document(impact.standing),
            "effect": impact.effect,
            "rows": [
                {
                    **_line_document(impact.standing, move.line),
                    "before": _side_document(move.before),
                    "after": _side_document(move.after),
                }
                for move in impact.moves
            ],
            "uses": [asdict(use) for use in impact.uses],
        }
        for impact in impacts
    ]


def match_document(matches: Sequence[Match]) -> list[dict[str, Any]]:
    return [
        {
            **_case_document(match.standing),
            **_line_document(match.standing, match.line),
            "error": match.error,
            "same_apis": bool(match.shared_names),
        }
        for match in matches
    ]


def _case_document(standing: Standing) -> dict[str, Any]:
    file = standing.case.file
    return {
        "case": standing.case.slug,
        "source": file.source,
        "title": file.title,
        "intended": bool(file.intended),
    }


def _line_document(standing: Standing, line: Line) -> dict[str, Any]:
    return {
        "check": line.row.name,
        "variant": line.row.variant,
        "device": line.device,
        "simulated": line.simulated,
        "state": standing.state_of(line),
        "sentence": standing.sentence_of(line),
        "fixed_in": standing.fixed_in(line) or None,
        "workarounds": [
            {"check": each.row.name, "script": each.row.steps[-1].script, "proven": each.proven}
            for each in standing.workarounds(line)
        ],
    }


def _side_document(side: Side) -> dict[str, str]:
    return {"tensorflow": side.release.name, "verdict": side.word}


def upgrade_text(impacts: Sequence[Impact], start: Release, target: Release, width: int) -> str:
    counts = Counter(impact.effect for impact in impacts)
    totals = ", ".join(f"{effect} ({counts[effect]})" for effect in Effect)
    lines = wrapped(f"TensorFlow {start.label} to {target.label}: {totals}.", width)
    for effect, group in groupby(impacts, lambda impact: None if impact.uses else impact.effect):
        lines += ["", effect.capitalize() if effect else "Cases with the same APIs as your code"]
        silent = []
        for impact in group:
            if impact.says_nothing and not impact.uses:
                silent.append(impact.standing.case.slug)
            else:
                lines += _impact_lines(impact, width)
        if silent:
            lines += wrapped(f"Nothing to compare: {', '.join(silent)}", width, "  ", _INDENT)
    closing = "These are reported bugs that have a case, not all that differs between the releases."
    return "\n".join([*lines, "", *wrapped(closing, width)])


def _impact_lines(impact: Impact, width: int) -> Iterator[str]:
    standing, case = impact.standing, impact.standing.case
    effect = f"[{impact.effect}] " if impact.uses else ""
    yield from wrapped(f"{effect}{case.slug}: {case.file.title}", width, "  ", _INDENT * 2)
    details = [_move_text(standing, move) for move in impact.moves[:_MAX_MOVES]]
    if more := len(impact.moves[_MAX_MOVES:]):
        details.append(f"and {more} more")
    for api, group in list(_grouped_uses(impact))[:_MAX_APIS]:
        details.append(f"{group[0]}: {api}" + f" (and {len(group) - 1} more)" * (len(group) > 1))
    broken = [move.line for move in impact.moves if move.after.word == Verdict.BUG]
    for workaround in standing.workarounds(broken[0]) if broken else ():
        details.append(_workaround_text(workaround))
    if case.file.intended:
        details.append(f"Intended behaviour: {case.file.intended}")
    for detail in details:
        yield from wrapped(detail, width, _INDENT, _INDENT * 2)
    if case.file.source:
        yield _INDENT + plain(case.file.source)


def _grouped_uses(impact: Impact) -> Iterator[tuple[str, list[str]]]:
    for api, uses in groupby(impact.uses, lambda use: use.api):
        yield api, [use.place for use in uses]


def _move_text(standing: Standing, move: Move) -> str:
    fix = standing.fix_phrase(move.line) if move.after.word == Verdict.BUG else ""
    return f"{line_name(move.line)}: {move.before}, {move.after}" + f"; {fix}" * bool(fix)


def _workaround_text(workaround: Workaround) -> str:
    row = workaround.row
    proof = f"proven on {workaround.proven}" if workaround.proven else "not proven"
    return f"Workaround, {proof}: {row.check.title or row.name}"


def match_text(matches: Sequence[Match], width: int) -> str:
    return "\n\n".join("\n".join(_match_lines(match, width)) for match in matches)


def _match_lines(match: Match, width: int) -> Iterator[str]:
    standing, line, case = match.standing, match.line, match.standing.case
    yield from wrapped(f"{case.slug}: {case.file.title}", width, "", _INDENT)
    details = [
        match.error and f"Fits: {match.error[:200]}",
        not match.shared_names and "Only the message fits: check that your code does the same.",
        f"{line.row.check.title or line.row.name}: {standing.sentence_of(line)}"
        + " (on simulated devices)" * line.simulated,
        *(
            f"Also {standing.sentence_of(other)}"
            for other in standing.siblings(line)
            if other is not line and standing.state_of(other) is State.BROKEN
        ),
        line is not standing.lead and f"The reported bug: {standing.sentence}",
        case.file.intended and f"Intended behaviour: {case.file.intended}",
    ]
    for detail in details:
        if detail:
            yield from wrapped(detail, width, "  ", _INDENT)
    for workaround in standing.workarounds(line):
        yield from wrapped(_workaround_text(workaround), width, "  ", _INDENT)
        yield from (_INDENT + plain(text) for text in _changes(workaround))
    if case.file.source:
        yield f"  {plain(case.file.source)}"


def _changes(workaround: Workaround) -> Iterator[str]:
    """Each script that differs from its target's, with the first of the lines that do."""
    for name, source in scripts_of(workaround.row).items():
        lines = source.split("\n")
        numbers = [n for n in workaround.changed_lines[name] if lines[n - 1].strip()]
        if numbers or name == workaround.row.steps[-1].script:
            yield str(workaround.row.case.folder / name)
            yield from (
                f"{number:4} {lines[number - 1]}" for number in numbers[:_MAX_CHANGED_LINES]
            )
            if numbers[_MAX_CHANGED_LINES:]:
                yield "     …"
