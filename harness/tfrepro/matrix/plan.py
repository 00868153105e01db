"""Choosing the cells of a run."""

from collections.abc import Iterable, Sequence
from functools import cache

from tfrepro.cases.case import Row
from tfrepro.devices import Device
from tfrepro.envs.lock import Request
from tfrepro.envs.shelf import LockShelf, may_have_moved
from tfrepro.envs.tpu import select_for_tpu
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Recorded
from tfrepro.releases import Spec
from tfrepro.results.folder import Results


def plan(rows: Iterable[Row], spec: Spec, device: Device = Device.CPU) -> list[Cell]:
    selected = select_for_tpu(spec) if device is Device.TPU else spec.select()
    older = spec.reported and device is Device.CPU
    return [
        Cell(row, release, device)
        for row in rows
        for release in dict.fromkeys([*(row.case.reported_releases if older else ()), *selected])
    ]


def cells_to_run(selected: Sequence[Cell], project: Project, *, changed: bool) -> list[Cell]:
    cells = with_companions(selected)
    return only_changed(cells, project.results, project.shelf) if changed else cells


def with_companions(cells: Sequence[Cell]) -> list[Cell]:
    """Controls and workarounds run whenever their target does."""
    companions = (
        Cell(row, cell.release, cell.device)
        for cell in cells
        for row in (*cell.row.controls, *cell.row.workarounds)
    )
    return list(dict.fromkeys([*cells, *companions]))


def only_changed(cells: Iterable[Cell], results: Results, shelf: LockShelf) -> list[Cell]:
    """The cells that can run, and whose fingerprint has no recorded result."""
    recorded = Recorded(results, shelf)

    @cache
    def may_differ(request: Request) -> bool:
        locks = ((each, shelf.find(each)) for each in (request.base, request))
        return any(lock and may_have_moved(each, lock) for each, lock in locks)

    def has_result(cell: Cell) -> bool:
        record = recorded.current(cell)
        if record is None or record.error:
            return False
        return not any(may_differ(runtime.request) for runtime in cell.runtimes)

    return [cell for cell in cells if not cell.skip_reason and not has_result(cell)]
