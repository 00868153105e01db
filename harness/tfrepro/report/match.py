"""The known cases that fit a pasted error. A false match is worse than none."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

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
    """How many of the case's APIs, or of its deciding frames, the pasted text names too."""

    @property
    def is_only_output(self) -> bool:
        return bool(self.line.row.symptom.log)


def find_matches(known: Iterable[Known], text: str) -> list[Match]:
    """One for each case that fits: errors before lines of output, then by shared APIs."""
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
    for match in sorted(found, key=lambda match: (match.is_only_output, not match.shared_names)):
        best.setdefault(match.standing, match)
    return sorted(best.values(), key=lambda match: (match.is_only_output, -match.shared_names))


def lookalikes(known: Iterable[Known], text: str) -> list[Standing]:
    """The cases whose everyday message the text has, whatever APIs it names. They are no match."""
    lenient = [
        replace(each, clues=[replace(clue, names_needed=0) for clue in each.clues if clue.phrases])
        for each in known
    ]
    return [match.standing for match in find_matches(lenient, text)]
