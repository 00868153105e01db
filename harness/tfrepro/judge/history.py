"""One row along the releases: its ranges, regressions and fixes, and the sentence that tells them.

A release with no evidence is a gap. No range spans one, and a boundary beside one is an interval.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import groupby

from tfrepro.judge.verdicts import EVIDENCE, Verdict
from tfrepro.releases import Release


class ChangeKind(StrEnum):
    REGRESSION = "regression"
    FIX = "fix"
    BROKE_DIFFERENTLY = "broke differently"


@dataclass(frozen=True, slots=True)
class Span:
    """Neighbouring columns with one verdict."""

    verdict: Verdict
    releases: tuple[Release, ...]


@dataclass(frozen=True, slots=True)
class Change:
    kind: ChangeKind
    before: Release
    """The last release with the old verdict."""
    earliest: Release
    """The column after `before`: the first in which the change can have come."""
    after: Release
    """The first release with the new verdict."""

    @property
    def is_exact(self) -> bool:
        return self.earliest == self.after


class History:
    """`minors` has one release for each minor; those without a verdict are gaps."""

    def __init__(self, verdicts: Mapping[Release, Verdict], minors: Iterable[Release]) -> None:
        self.verdicts = {r: verdict for r, verdict in verdicts.items() if verdict in EVIDENCE}
        self.columns = sorted({*verdicts, *minors}, key=lambda r: (r.number, r.name))
        self.spans = [
            Span(verdict, tuple(releases))
            for verdict, releases in groupby(self.columns, self.verdicts.get)
            if verdict is not None
        ]
        self.changes = self._changes()

    def _changes(self) -> list[Change]:
        changes = []
        previous: Span | None = None
        decisive: Span | None = None
        for span in self.spans:
            if span.verdict is Verdict.OTHER:
                if previous and previous.verdict is not Verdict.OTHER:
                    changes.append(self._change(ChangeKind.BROKE_DIFFERENTLY, previous, span))
            else:
                if decisive and decisive.verdict is not span.verdict:
                    kind = ChangeKind.REGRESSION if span.verdict is Verdict.BUG else ChangeKind.FIX
                    changes.append(self._change(kind, decisive, span))
                decisive = span
            previous = span
        return changes

    def _change(self, kind: ChangeKind, old: Span, new: Span) -> Change:
        before = old.releases[-1]
        return Change(kind, before, self.columns[self.columns.index(before) + 1], new.releases[0])

    def label(self, release: Release) -> str:
        """2.15, unless the row has several patches of it."""
        patches = sum(r.minor == release.minor and not r.moves for r in self.columns)
        return release.name if patches > 1 else release.label

    def ranges(self, releases: Iterable[Release]) -> str:
        """Such as "2.3–2.5 and 2.9"."""
        wanted = set(releases)
        runs = [list(run) for inside, run in groupby(self.columns, wanted.__contains__) if inside]
        return _listed([self._range(run[0], run[-1]) for run in runs])

    def _range(self, first: Release, last: Release) -> str:
        return "–".join(dict.fromkeys([self.label(first), self.label(last)]))

    @property
    def sentence(self) -> str:
        """Such as "broken on 2.3, fixed in 2.4". Empty without evidence."""
        fixes = {c.after: c for c in self.changes if c.kind is ChangeKind.FIX}
        words = {
            Verdict.PASS: "fine on",
            Verdict.BUG: "broken on",
            Verdict.OTHER: "fails otherwise on",
        }
        clauses = []
        for verdict, spans in groupby(self.spans, lambda span: span.verdict):
            releases = [release for span in spans for release in span.releases]
            if (fix := fixes.get(releases[0])) is None:
                clauses.append(f"{words[verdict]} {self.ranges(releases)}")
            elif fix.is_exact:
                clauses.append(f"fixed in {self.label(fix.after)}")
            else:
                clauses.append(f"fixed somewhere in {self._range(fix.earliest, fix.after)}")
        return ", ".join(clauses)


def _listed(items: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))
