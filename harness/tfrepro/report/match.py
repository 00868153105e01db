"""The known cases that fit a pasted error. A false match is worse than none."""

from collections.abc import Iterable
from dataclasses import dataclass

from tfrepro.judge.messages import normalise
from tfrepro.judge.tracebacks import read_failures, unwrapped_lines
from tfrepro.matrix.table import Line
from tfrepro.report.clues import Known, fold, passages
from tfrepro.report.standing import Standing


@dataclass(frozen=True)
class Match:
    standing: Standing
    line: Line
    error: str
    """The pasted failure that fits, in one line. Empty for a bare message or a line of output."""
    shared_names: int
    """How many of the case's APIs the pasted text names too."""


def find_matches(known: Iterable[Known], text: str) -> list[Match]:
    """One for each case that fits, with those that share the most APIs first."""
    everything = fold(normalise("\n".join(unwrapped_lines(text))))
    failures = {
        (type_, fold(message)): failure.summary
        for failure in read_failures(text)
        for type_, message in passages(failure)
    }
    # Text with no failure in it may be a message on its own.
    whole = {("", everything): ""}
    found = [
        Match(each.standing, each.line, error, clue.names_in(everything))
        for each in known
        for clue in each.clues
        for passage, error in (failures if clue.types and failures else whole).items()
        if clue.fits(*passage, everything)
    ]
    best: dict[Standing, Match] = {}
    for match in sorted(found, key=lambda match: not match.shared_names):
        best.setdefault(match.standing, match)
    return sorted(best.values(), key=lambda match: -match.shared_names)
