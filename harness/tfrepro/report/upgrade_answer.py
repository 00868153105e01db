"""The answer of `upgrade`, as text for a terminal and as JSON values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import groupby
from typing import Any

from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.releases import Release
from tfrepro.report.advice import INDENT, case_document, line_document, workaround_text
from tfrepro.report.standing import Standing, line_name
from tfrepro.report.terminal import wrapped
from tfrepro.report.upgrade import Effect, Impact, Move, Side

_MAX_MOVES = 4
_MAX_APIS = 3


def upgrade_document(impacts: Sequence[Impact]) -> list[dict[str, Any]]:
    return [
        {
            **case_document(impact.standing),
            "effect": impact.effect,
            "rows": [
                {
                    **line_document(impact.standing, move.line),
                    "before": _side_document(move.before),
                    "after": _side_document(move.after),
                }
                for move in impact.moves
            ],
            "uses": [asdict(use) for use in impact.uses],
        }
        for impact in impacts
    ]


def _side_document(side: Side) -> dict[str, str]:
    return {"tensorflow": side.release.name, "verdict": side.word}


def upgrade_text(impacts: Sequence[Impact], start: Release, target: Release, width: int) -> str:
    counts = Counter(impact.effect for impact in impacts)
    cases = Counter(impact.standing for impact in impacts)
    totals = ", ".join(f"{effect} ({counts[effect]})" for effect in Effect)
    lines = wrapped(f"TensorFlow {start.label} to {target.label}: {totals}.", width)
    for effect, group in groupby(impacts, lambda impact: None if impact.uses else impact.effect):
        lines += ["", effect.capitalize() if effect else "Cases with the same APIs as your code"]
        silent = []
        for impact in group:
            if impact.says_nothing and not impact.uses:
                silent.append(_name(impact, is_whole_case=cases[impact.standing] == 1))
            else:
                lines += _impact_lines(impact, width)
        if silent:
            lines += wrapped(f"Nothing to compare: {', '.join(silent)}", width, "  ", INDENT)
    closing = "These are reported bugs that have a case, not all that differs between the releases."
    return "\n".join([*lines, "", *wrapped(closing, width)])


def _name(impact: Impact, is_whole_case: bool) -> str:
    """With its checks, where the case is listed under another effect too."""
    checks = dict.fromkeys(move.line.row.name for move in impact.moves)
    return impact.standing.case.slug + ("" if is_whole_case else f" (in {', '.join(checks)})")


def _impact_lines(impact: Impact, width: int) -> Iterator[str]:
    standing, case = impact.standing, impact.standing.case
    effect = f"[{impact.effect}] " if impact.uses else ""
    yield from wrapped(f"{effect}{case.slug}: {case.file.title}", width, "  ", INDENT * 2)
    details = [_move_text(standing, move) for move in impact.moves[:_MAX_MOVES]]
    if more := len(impact.moves[_MAX_MOVES:]):
        details.append(f"and {more} more")
    for detail in details:
        yield from wrapped(detail, width, INDENT, INDENT * 2)
    for api, group in list(_grouped_uses(impact))[:_MAX_APIS]:
        # Not wrapped: an editor must be able to follow the path.
        more_uses = f" (and {len(group) - 1} more)" * (len(group) > 1)
        yield INDENT + plain(f"{group[0]}: {api}{more_uses}").replace("\n", " ")
    broken = [move.line for move in impact.moves if move.after.word == Verdict.BUG]
    details = [workaround_text(each) for line in broken[:1] for each in standing.workarounds(line)]
    if case.file.intended:
        details.append(f"Intended behaviour: {case.file.intended}")
    for detail in details:
        yield from wrapped(detail, width, INDENT, INDENT * 2)
    if case.file.source:
        yield INDENT + plain(case.file.source)


def _grouped_uses(impact: Impact) -> Iterator[tuple[str, list[str]]]:
    for api, uses in groupby(impact.uses, lambda use: use.api):
        yield api, [use.place for use in uses]


def _move_text(standing: Standing, move: Move) -> str:
    # No published release comes after `today` or `nightly`, so a fix there would be an old one.
    awaits_fix = move.after.word == Verdict.BUG and not move.after.release.moves
    fix = standing.fix_phrase(move.line) if awaits_fix else ""
    return f"{line_name(move.line)}: {move.before}, {move.after}" + f"; {fix}" * bool(fix)
