"""Finding where an answer changes along a line of versions, with few questions."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, TypeVar

T = TypeVar("T")

Probe = Callable[[T], bool | None]
"""Whether a version has the bug. None where it cannot tell: that is neither the bug nor a fix."""


@dataclass(frozen=True)
class Boundary(Generic[T]):
    before: T
    after: T
    breaks: bool
    """`after` has the bug, and `before` does not. Otherwise it is the other way round."""
    unknown: tuple[T, ...] = ()
    """All that lies between the two. The change may have come in any of these."""


def find_boundaries(
    points: Sequence[T],
    landmarks: Iterable[T],
    probe: Probe[T],
    cost: Callable[[T], int] = lambda _: 0,
) -> list[Boundary[T]]:
    """Ask at each landmark, then narrow down one boundary between each two that disagree.

    Each point is asked once at most: the cheapest first, and of those the most central.
    What changes and changes back between two landmarks is not seen.

    >>> answers = [False, False, None, True, True, True, False]
    >>> found = find_boundaries(range(7), [0, 4, 6], answers.__getitem__)
    >>> [(each.before, each.after, each.unknown) for each in found]
    [(1, 3, (2,)), (5, 6, ())]
    """
    answers = {at: probe(points[at]) for at in sorted(set(map(points.index, landmarks)))}

    def narrowed(low: int, high: int) -> Boundary[T]:
        while unasked := [at for at in range(low + 1, high) if at not in answers]:
            at = min(unasked, key=lambda at: (cost(points[at]), abs(2 * at - low - high)))
            answers[at] = probe(points[at])
            if answers[at] is not None:
                low, high = (at, high) if answers[at] == answers[low] else (low, at)
        between = tuple(points[low + 1 : high])
        return Boundary(points[low], points[high], bool(answers[high]), between)

    decided = [at for at, answer in answers.items() if answer is not None]
    return [narrowed(low, high) for low, high in pairwise(decided) if answers[low] != answers[high]]
