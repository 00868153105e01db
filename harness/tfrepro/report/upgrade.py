"""What moving from one release to another does to each known bug."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import fsum

from tfrepro.cases.model import DEFAULT_KERAS, LEGACY_KERAS
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line
from tfrepro.releases import FIRST_WITH_KERAS_3, Release, catalogue
from tfrepro.report.apis import Rarity
from tfrepro.report.sources import Use
from tfrepro.report.standing import NEVER_RUN, Standing, word_at


class Effect(StrEnum):
    BREAKS = "breaks"
    FAILS_OTHERWISE = "fails otherwise"
    FIXED = "fixed"
    STILL_BROKEN = "still broken"
    UNKNOWN = "unknown"


EFFECTS: dict[tuple[str, str], Effect | None] = {
    (Verdict.PASS, Verdict.PASS): None,
    (Verdict.PASS, Verdict.BUG): Effect.BREAKS,
    (Verdict.BUG, Verdict.PASS): Effect.FIXED,
    (Verdict.BUG, Verdict.BUG): Effect.STILL_BROKEN,
    (Verdict.PASS, Verdict.OTHER): Effect.FAILS_OTHERWISE,
    (Verdict.BUG, Verdict.OTHER): Effect.FAILS_OTHERWISE,
}
"""By the words before and after. Every other pair is unknown."""


@dataclass(frozen=True, slots=True)
class Side:
    release: Release
    word: str

    def __str__(self) -> str:
        return f"{self.word} on {self.release.label}"


@dataclass(frozen=True, slots=True)
class Move:
    line: Line
    before: Side
    after: Side


@dataclass(frozen=True)
class Impact:
    """The lines of one case on which an upgrade has one effect."""

    standing: Standing
    effect: Effect
    moves: Sequence[Move]
    uses: Sequence[Use] = ()
    """Where the user's code has this case's APIs, the most telling first."""
    closeness: float = 0

    @property
    def says_nothing(self) -> bool:
        """The effect is unknown, and the bug is not known on the target either."""
        is_bug = any(move.after.word == Verdict.BUG for move in self.moves)
        return self.effect is Effect.UNKNOWN and not is_bug


def impacts(
    standings: Sequence[Standing],
    start: Release,
    target: Release,
    uses: Mapping[str, Sequence[Use]] | None = None,
) -> list[Impact]:
    """Those closest to the user's code first, and the rest by effect."""
    rarity = Rarity(standing.case for standing in standings) if uses else None
    found = []
    for standing in standings:
        for effect, moves in _moves(standing, start, target).items():
            weights = {
                api: weight
                for move in moves
                for api, weight in (rarity.weights(move.line.row) if rarity else {}).items()
            }
            found.append(Impact(standing, effect, moves, *_shared(weights, uses or {})))
    return sorted(
        found,
        key=lambda impact: (
            not impact.uses,
            impact.says_nothing,
            -impact.closeness,
            list(Effect).index(impact.effect),
        ),
    )


def side(standing: Standing, line: Line, release: Release) -> Side:
    """A patch that never ran is given as the newest patch of its minor."""
    if release.minor < FIRST_WITH_KERAS_3 and line.row.keras == LEGACY_KERAS:
        # Legacy Keras is what these releases have by default.
        plain = (each for each in standing.siblings(line) if each.row.keras == DEFAULT_KERAS)
        line = next(plain, line)
    if word_at(line, release) == NEVER_RUN and not release.moves:
        release = catalogue().newest[release.minor]
    return Side(release, word_at(line, release))


def is_own_line(standing: Standing, line: Line, release: Release) -> bool:
    """Whether the line is a way to run that release which no other line tells of."""
    keras_is_a_choice = release.minor >= FIRST_WITH_KERAS_3
    if keras_is_a_choice or line.row.keras == DEFAULT_KERAS:
        return True
    others = {each.row.keras for each in standing.siblings(line)}
    return line.row.keras == LEGACY_KERAS and DEFAULT_KERAS not in others


def _moves(standing: Standing, start: Release, target: Release) -> dict[Effect, list[Move]]:
    moves = defaultdict(list)
    for line in standing.bug_lines:
        before, after = side(standing, line, start), side(standing, line, target)
        if before.release == after.release and start != target:
            # One patch cannot stand for both sides: it would be compared with itself.
            before, after = (Side(each, word_at(line, each)) for each in (start, target))
        if is_own_line(standing, line, target) and (
            effect := EFFECTS.get((before.word, after.word), Effect.UNKNOWN)
        ):
            moves[effect].append(Move(line, before, after))
    return moves


def _shared(
    weights: Mapping[str, float], uses: Mapping[str, Sequence[Use]]
) -> tuple[list[Use], float]:
    shared = sorted(weights.keys() & uses.keys(), key=lambda api: (-weights[api], api))
    # A method's name alone could be any library's.
    if all(api.startswith(".") for api in shared):
        return [], 0
    weight = sum(weights[api] for api in shared)
    return [use for api in shared for use in uses[api]], weight * weight / fsum(weights.values())
