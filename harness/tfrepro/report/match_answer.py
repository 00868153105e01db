"""The answer of `match`, as text for a terminal and as JSON values."""

from collections.abc import Iterator, Sequence
from typing import Any

from tfrepro.judge.messages import plain
from tfrepro.report.advice import INDENT, case_document, line_document, workaround_text
from tfrepro.report.match import Match
from tfrepro.report.standing import Standing, Workaround, scripts_of
from tfrepro.report.terminal import wrapped

_MAX_CHANGED_LINES = 8


def match_document(matches: Sequence[Match]) -> list[dict[str, Any]]:
    return [
        {
            **case_document(match.standing),
            **line_document(match.standing, match.line),
            "reported_bug": line_document(match.standing, match.standing.lead),
            "error": match.error,
            "only_output": match.is_only_output,
            "same_apis": bool(match.shared_names),
        }
        for match in matches
    ]


def match_text(matches: Sequence[Match], width: int) -> str:
    return "\n\n".join("\n".join(_match_lines(match, width)) for match in matches)


def lookalike_text(standings: Sequence[Standing], width: int) -> str:
    opening = "Ordinary mistakes give this message too. If your code does the same as one of these,"
    lines = wrapped(f"{opening} it may still be that case:", width)
    for standing in standings:
        text = f"{standing.case.slug}: {standing.case.file.title} ({standing.sentence})"
        lines += wrapped(text, width, "  ", INDENT)
    return "\n".join(lines)


def _match_lines(match: Match, width: int) -> Iterator[str]:
    standing, line, case = match.standing, match.line, match.standing.case
    yield from wrapped(f"{case.slug}: {case.file.title}", width, "", INDENT)
    details = [
        match.error and f"Fits: {match.error[:200]}",
        match.is_only_output and "Fits a line of output, which need not be why a program failed.",
        not match.shared_names and "Only the message fits: check that your code does the same.",
        f"{line.row.check.title or line.row.name}: {standing.sentence_of(line)}"
        + " (on simulated devices)" * line.simulated,
        *(f"Also {standing.sentence_of(other)}" for other in standing.broken_siblings(line)),
        line is not standing.lead and f"The reported bug: {standing.sentence}",
        case.file.intended and f"Intended behaviour: {case.file.intended}",
    ]
    for detail in details:
        if detail:
            yield from wrapped(detail, width, "  ", INDENT)
    for workaround in standing.workarounds(line):
        yield from wrapped(workaround_text(workaround), width, "  ", INDENT)
        yield from (INDENT + plain(text) for text in _changes(workaround))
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
