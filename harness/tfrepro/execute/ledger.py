"""Deciding when an execution can be believed, and what it changes in the results.

A fresh process on a quiet machine is the truth. Other executions are believed only where they
bring no news: a warm one that is unexpected, has drifted or newly makes a regression or a fix is
run again fresh, and a new failure that load can cause is run again without the load. Where the
symptom can come at import or exit, nothing from a warm execution is ever recorded.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from enum import Enum, auto

from tfrepro.cases.case import Case, Row
from tfrepro.execute.execution import Execution
from tfrepro.execute.forkable import needs_precedent
from tfrepro.judge.observation import Kind, Record
from tfrepro.judge.verdicts import Judgement, Verdict, has_drifted, is_unexpected
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Judged, Recorded, judge_cell
from tfrepro.releases import Release
from tfrepro.results.precedence import supersedes

_DECISIVE = (Verdict.PASS, Verdict.BUG)


@dataclass(frozen=True)
class Outcome:
    """A cell's final word in a run."""

    judged: Judged
    execution: Execution | None = None
    to_store: Record | None = None
    """None where the results already say this, or say something better."""
    drifted_from: Judgement | None = None


class _Wait(Enum):
    FOR_RUN = auto()
    FOR_QUIET = auto()
    FOR_CONTROLS = auto()
    FOR_NEIGHBOURS = auto()


class Ledger:
    """Starts no process and writes no file. Not for sharing between threads."""

    def __init__(
        self,
        cells: Iterable[Cell],
        recorded: Recorded,
        recorded_releases: Iterable[Release],
        *,
        seen_fresh: Container[Record | None] = (),
        confirm_warm: bool = True,
    ) -> None:
        self._recorded = recorded
        self._seen_fresh = seen_fresh
        self._confirm_warm = confirm_warm
        self._waiting: dict[Cell, _Wait] = dict.fromkeys(cells, _Wait.FOR_RUN)
        self._held: dict[Case, dict[Cell, Execution]] = defaultdict(dict)
        self._outcomes: dict[Cell, Outcome] = {}
        self._quiet: set[Cell] = set()
        known = list(recorded_releases)
        self._releases: dict[Row, set[Release]] = defaultdict(lambda: {*known})
        for cell in self._waiting:
            self._releases[cell.row].add(cell.release)

    def may_fork(self, cell: Cell) -> bool:
        """Whether a warm execution could be believed."""
        if not (self._confirm_warm and needs_precedent(cell.row)):
            return True
        return self._recorded.current(cell) in self._seen_fresh

    def add(self, cell: Cell, execution: Execution) -> tuple[list[Outcome], list[Cell]]:
        """What is now final, and what must run again in a fresh process."""
        held = self._held[cell.row.case]
        held[cell] = execution
        self._waiting[cell] = _Wait.FOR_CONTROLS
        final: list[Outcome] = []
        again: list[Cell] = []
        while True:
            before = {each: self._waiting[each] for each in held}
            for each, wait in before.items():
                if wait is _Wait.FOR_CONTROLS:
                    self._weigh(each, held[each])
                elif wait is _Wait.FOR_NEIGHBOURS:
                    self._weigh_with_neighbours(each)
                if each not in self._waiting:
                    final.append(self._outcomes[each])
                    del held[each]
                elif self._waiting[each] is _Wait.FOR_RUN:
                    again.append(each)
                    self._outcomes.pop(each, None)
                    del held[each]
            if all(self._waiting.get(each) is wait for each, wait in before.items()):
                return final, again

    def take_suspects(self) -> dict[Cell, Execution]:
        """The cells to run again without the load. Their next execution is believed."""
        cells = [cell for cell, wait in self._waiting.items() if wait is _Wait.FOR_QUIET]
        self._quiet.update(cells)
        self._waiting.update(dict.fromkeys(cells, _Wait.FOR_RUN))
        return {cell: self._held[cell.row.case].pop(cell) for cell in cells}

    def _weigh(self, cell: Cell, execution: Execution) -> None:
        if any(each in self._waiting and each not in self._outcomes for each in cell.controls):
            return
        outcome = self._outcome(cell, execution)
        doubted = execution.warm and self._confirm_warm
        # An audit must get to compare a hang that a fork could repeat.
        is_on_trial = execution.warm and not self._confirm_warm and cell.row.symptom.hang
        if cell not in self._quiet and not is_on_trial and _may_come_of_load(outcome, execution):
            self._waiting[cell] = _Wait.FOR_QUIET
        elif doubted and _needs_a_fresh_process(outcome):
            self._waiting[cell] = _Wait.FOR_RUN
        else:
            self._outcomes[cell] = outcome
            is_new = outcome.to_store and execution.record not in self._seen_fresh
            if doubted and is_new and outcome.judged.verdict in _DECISIVE:
                self._waiting[cell] = _Wait.FOR_NEIGHBOURS
            else:
                del self._waiting[cell]

    def _weigh_with_neighbours(self, cell: Cell) -> None:
        releases = sorted(self._releases[cell.row])
        at = releases.index(cell.release)
        verdict = self._outcomes[cell].judged.verdict
        for side in (reversed(releases[:at]), releases[at + 1 :]):
            for neighbour in self._decisive(cell, side):
                if neighbour is None:
                    return
                if neighbour.verdict is not verdict:
                    self._waiting[cell] = _Wait.FOR_RUN
                    return
                break
        del self._waiting[cell]

    def _decisive(self, cell: Cell, releases: Iterable[Release]) -> Iterator[Judged | None]:
        """The row's `pass` and `bug` cells, and None for one that is still to come."""
        for release in releases:
            other = Cell(cell.row, release, cell.device)
            if other in self._waiting and other not in self._outcomes:
                yield None
            outcome = self._outcomes.get(other)
            judged = outcome.judged if outcome else self._recorded.judged(other)
            if judged and not judged.stale and judged.verdict in _DECISIVE:
                yield judged

    def _outcome(self, cell: Cell, execution: Execution) -> Outcome:
        new, old = execution.record, self._recorded.record(cell)
        judgement = judge_cell(cell, new, self._record_of)
        judged = Judged(cell, judgement, new)
        if old is None:
            return Outcome(judged, execution, new)
        if not new.observations:
            said = {(each.fingerprint, each.skipped, each.error) for each in (old, new)}
            is_news = len(said) > 1 and supersedes(new, old)
            return Outcome(judged, execution, new if is_news else None)
        # Under today's controls, so that only this cell's own change counts.
        before = judge_cell(cell, old, self._record_of)
        if old.observations and old.fingerprint == new.fingerprint:
            if cell.row.check.repeat > 1 and before.matched and not judgement.matched:
                return Outcome(Judged(cell, before, old), execution)
            alike = (old.caught, old.simulated, old.model) == (new.caught, new.simulated, new.model)
            if alike and _same(cell, before, judgement):
                return Outcome(judged, execution)
        drifted = has_drifted(before, judgement)
        return Outcome(judged, execution, new, before if drifted else None)

    def _record_of(self, control: Cell) -> Record | None:
        outcome = self._outcomes.get(control)
        return outcome.judged.record if outcome else self._recorded.current(control)


def _needs_a_fresh_process(outcome: Outcome) -> bool:
    is_unprecedented = outcome.to_store and needs_precedent(outcome.judged.cell.row)
    return bool(outcome.judged.unexpected or outcome.drifted_from or is_unprecedented)


def _may_come_of_load(outcome: Outcome, execution: Execution) -> bool:
    """A new timeout, or the loss of a race: between workers, or of a thread with the exit."""
    judged = outcome.judged
    kinds = {each.kind for each in execution.record.observations}
    if Kind.TIMEOUT in kinds:
        return bool(outcome.to_store or judged.unexpected)
    if judged.verdict is not Verdict.OTHER or judged.judgement.matched:
        return False
    if any(step.workers or step.launcher for step in judged.cell.row.steps):
        return bool(outcome.drifted_from or judged.unexpected)
    return bool(outcome.drifted_from) and Kind.SIGNAL in kinds


def _same(cell: Cell, before: Judgement, after: Judgement) -> bool:
    expected = cell.expectation
    return (
        before.verdict is after.verdict
        and bool(before.matched) == bool(after.matched)
        and not has_drifted(before, after)
        and is_unexpected(before, expected) == is_unexpected(after, expected)
    )
