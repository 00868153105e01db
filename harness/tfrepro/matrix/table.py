"""Cases and results together: each cell with its verdict, each row with its history."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from tfrepro.cases.case import Case, Row
from tfrepro.devices import Device
from tfrepro.envs.shelf import LockShelf
from tfrepro.judge.history import History
from tfrepro.judge.messages import masked
from tfrepro.judge.observation import Record
from tfrepro.judge.verdicts import Judgement, Verdict, is_unexpected, judge
from tfrepro.matrix.cell import Cell
from tfrepro.releases import FIRST_DEFAULT_MINOR, Release, catalogue
from tfrepro.results.folder import PLATFORM, Column, Results


@dataclass(frozen=True, slots=True)
class Judged:
    cell: Cell
    judgement: Judgement
    record: Record | None = None
    """None where the case itself rules the cell out."""
    stale: bool = False
    platform: str = PLATFORM

    @property
    def verdict(self) -> Verdict:
        return self.judgement.verdict

    @property
    def unexpected(self) -> bool:
        return not self.stale and is_unexpected(self.judgement, self.cell.expectation)

    @property
    def word(self) -> str:
        """What a table shows: the verdict, or `stale`."""
        return "stale" if self.stale else self.verdict.value


def judge_cell(cell: Cell, record: Record, record_of: Callable[[Cell], Record | None]) -> Judgement:
    """`record_of` gives a control's current record."""
    controls = {}
    for control in cell.controls:
        row, its = control.row, record_of(control)
        name = row.name if row.variant == cell.row.variant else row.title
        controls[name] = judge(row.symptom, its) if its else None
    return judge(cell.row.symptom, record, controls)


def ruled_out(cell: Cell, platform: str = PLATFORM) -> Judged | None:
    reason = cell.skip_reason
    return (
        Judged(cell, Judgement(Verdict.SKIPPED, reason=reason), None, False, platform)
        if reason
        else None
    )


class Recorded:
    """Looks cells up in results."""

    def __init__(self, results: Results, shelf: LockShelf, platform: str = PLATFORM) -> None:
        self._results = results
        self._shelf = shelf
        self._platform = platform

    def record(self, cell: Cell) -> Record | None:
        column = Column(cell.release, cell.device, self._platform)
        return self._results.records(column).get(cell.row.key)

    def current(self, cell: Cell) -> Record | None:
        """The record, if it is not stale."""
        record = self.record(cell)
        return record if record and not self._is_stale(cell, record) else None

    def judged(self, cell: Cell) -> Judged | None:
        """None if the cell has never run."""
        if skipped := ruled_out(cell, self._platform):
            return skipped
        if (record := self.record(cell)) is None:
            return None
        judgement = judge_cell(cell, record, self.record)
        stale = self._is_stale(cell, record)
        if judgement.matched and not stale:
            # The bug rests on its controls too.
            controls = ((each, self.record(each)) for each in cell.controls)
            stale = any(not its or self._is_stale(each, its) for each, its in controls)
        return Judged(cell, judgement, record, stale, self._platform)

    def _is_stale(self, cell: Cell, record: Record) -> bool:
        return not record.error and record.fingerprint != cell.fingerprint(self._shelf)


@dataclass(frozen=True, eq=False)
class Line:
    """A row on one device and platform."""

    row: Row
    device: Device
    platform: str
    cells: Mapping[Release, Judged]

    @cached_property
    def history(self) -> History:
        verdicts = {r: judged.verdict for r, judged in self.cells.items() if not judged.stale}
        return History(verdicts, catalogue().newest.values())

    @property
    def title(self) -> str:
        where = [each for each in (self.device, self.platform) if each not in ("cpu", PLATFORM)]
        return " on ".join([self.row.title, *where])

    @property
    def simulated(self) -> bool:
        return any(judged.record and judged.record.simulated for judged in self.cells.values())

    def distinct_outcomes(self) -> list[list[Judged]]:
        """The cells that are not stale, grouped by verdict and by failure or reason."""
        groups: dict[object, list[Judged]] = defaultdict(list)
        for _, judged in sorted(self.cells.items()):
            if not judged.stale:
                seen = judged.judgement.observation
                cause = masked(judged.judgement.reason) or (seen and seen.signature)
                groups[judged.verdict, cause].append(judged)
        return list(groups.values())

    def releases_with(self, verdict: Verdict) -> set[Release]:
        return {release for release, own in self.history.verdicts.items() if own is verdict}


class Table:
    def __init__(self, rows: Iterable[Row], cells: Iterable[Judged]) -> None:
        grouped: dict[Row, dict[tuple[Device, str], dict[Release, Judged]]] = {
            row: defaultdict(dict) for row in rows
        }
        for judged in cells:
            cell = judged.cell
            grouped[cell.row][cell.device, judged.platform][cell.release] = judged
        self.lines: dict[Case, list[Line]] = defaultdict(list)
        for row, places in grouped.items():
            for place in sorted(places) or [(Device.CPU, PLATFORM)]:
                self.lines[row.case].append(Line(row, *place, places[place]))
        self.cells = [
            judged
            for lines in self.lines.values()
            for line in lines
            for judged in line.cells.values()
        ]
        self.releases = sorted({judged.cell.release for judged in self.cells})

    @classmethod
    def read(cls, rows: Sequence[Row], results: Results, shelf: LockShelf) -> "Table":
        cells = []
        for release, device, platform in results.columns():
            recorded = Recorded(results, shelf, platform)
            optional = release.minor < FIRST_DEFAULT_MINOR or release.label == release.name
            for row in rows:
                judged = recorded.judged(Cell(row, release, device))
                # A column that was added for some cases says nothing of the others.
                if judged and (judged.record or not optional):
                    cells.append(judged)
        return cls(rows, cells)

    def is_confirmed(self, case: Case) -> bool:
        first = next(iter(case.checks))
        return not case.file.intended and any(
            line.row.name == first and line.releases_with(Verdict.BUG) for line in self.lines[case]
        )

    def proven(self, workaround: Line) -> set[Release]:
        """Where the workaround passes and its target is `bug`."""
        broken = (
            release
            for line in self.lines[workaround.row.case]
            if line.row in workaround.row.targets
            and (line.device, line.platform) == (workaround.device, workaround.platform)
            for release in line.releases_with(Verdict.BUG)
        )
        return workaround.releases_with(Verdict.PASS).intersection(broken)

    def sentence(self, line: Line) -> str:
        """What the line says, in plain words."""
        if not (sentence := line.history.sentence):
            return self._without_evidence(line)
        if line.row.check.workaround_for:
            proven = line.history.ranges(self.proven(line))
            return f"{sentence}; {f'proven on {proven}' if proven else 'not proven'}"
        return sentence

    def _without_evidence(self, line: Line) -> str:
        cells = [judged for _, judged in sorted(line.cells.items(), reverse=True)]
        if any(judged.stale for judged in cells):
            return "stale: its script or settings have changed since it ran"
        telling = [judged for judged in cells if judged.verdict is Verdict.ERROR]
        telling += [judged for judged in cells if judged.record]
        # A row that is ruled out here may run on a release that this table lacks.
        could_run = (Cell(line.row, release, line.device) for release in catalogue().default)
        if not telling and all(cell.skip_reason for cell in could_run):
            telling = cells
        if not telling:
            return "not run"
        return f"{telling[0].verdict}: {telling[0].judgement.reason.splitlines()[0]}"
