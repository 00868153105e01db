"""The version of TensorFlow or of Keras that ends a line's bug."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tfrepro.cases.case import Row
from tfrepro.cases.model import DEFAULT_KERAS, LEGACY_KERAS
from tfrepro.judge.history import Change, ChangeKind
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line
from tfrepro.releases import Number


@dataclass(frozen=True, slots=True)
class Fix:
    version: str
    """The first that is known to pass, such as "2.4" or "Keras 3.8.0"."""
    is_exact: bool
    """False where the fix may have come earlier."""

    def __str__(self) -> str:
        return f"fixed {'in' if self.is_exact else 'by'} {self.version}"


def published_changes(line: Line) -> Sequence[Change]:
    return [change for change in line.history.changes if not change.after.moves]


def release_fix(line: Line) -> Fix | None:
    decisive = [c for c in published_changes(line) if c.kind is not ChangeKind.BROKE_DIFFERENTLY]
    if not decisive or decisive[-1].kind is not ChangeKind.FIX:
        return None
    return Fix(line.history.label(decisive[-1].after), decisive[-1].is_exact)


def keras_fix(line: Line, siblings: Callable[[Line], Sequence[Line]]) -> Fix | None:
    """For a line with a named Keras: the first to pass after the last Keras with the bug.

    It must pass on a release where this line has the bug, so that only Keras differs. The Keras
    that a release brings counts too, but nobody chose it for being next to the fix.
    """
    if not (named_keras(line.row) and (broken := line.releases_with(Verdict.BUG))):
        return None
    last_broken = named_keras(line.row)
    # Each version that passes, with whether the case names it.
    passing: dict[str, bool] = {}
    for other in (each for each in siblings(line) if each.row.keras != LEGACY_KERAS):
        is_named = other.row.keras != DEFAULT_KERAS
        for release, verdict in other.history.verdicts.items():
            record = other.cells[release].record
            brought = record.keras if record and not release.moves else ""
            version = other.row.keras if is_named else brought
            if verdict is Verdict.BUG:
                last_broken = max(last_broken, _number(version))
            elif verdict is Verdict.PASS and release in broken:
                passing[version] = is_named or passing.get(version, False)
    later = (version for version in passing if _number(version) > last_broken)
    first = min(later, key=_number, default="")
    return Fix(f"Keras {first}", is_exact=passing[first]) if first else None


def named_keras(row: Row) -> Number:
    return () if row.keras in (DEFAULT_KERAS, LEGACY_KERAS) else _number(row.keras)


def _number(version: str) -> Number:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", version)))
