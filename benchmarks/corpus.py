"""The repository's cases on four releases: every cell that the peer can run too.

BENCH_EVERY=N takes every Nth case, for a shorter run.
"""

import os
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.founding import RELEASES
from benchmarks.peer import peer_can_run, time_peer
from benchmarks.timing import REPOSITORY, TFREPRO, show, timed
from tfrepro.cases.case import PLAIN_VARIANT
from tfrepro.envs.store import Store
from tfrepro.execute.forkable import is_forkable, needs_precedent
from tfrepro.execute.memory import MEMORY_FILE
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.plan import plan, with_companions
from tfrepro.matrix.project import Project


def main() -> None:
    project = Project(REPOSITORY / "cases")
    cases = project.cases[:: int(os.environ.get("BENCH_EVERY", "1"))]
    rows = [row for case in cases for row in case.rows]
    of_row = defaultdict(list)
    for cell in plan(rows, RELEASES):
        if not cell.skip_reason:
            of_row[cell.row].append(cell)
    comparable = {
        row: cells
        for row, cells in of_row.items()
        if all(each.skip_reason or peer_can_run(each) for each in with_companions(cells))
    }
    cells = [cell for cells in comparable.values() for cell in cells]
    names = [f"{r.case.slug}/{r.name}/{r.variant or PLAIN_VARIANT}" for r in comparable]
    with tempfile.TemporaryDirectory() as name:
        results = Path(name, "results")
        shutil.copytree(project.results.folder, results)
        # With the recorded results, as a scheduled run has them.
        run = [*TFREPRO, "run", *names, f"--tf={RELEASES}", "--results", str(results)]
        store = Store.from_environment()
        built = set(store.entries())
        first = _time_first(run, store)
        if set(store.entries()) != built:
            first = _time_first(run, store)
        again = timed(run, REPOSITORY)
        cells = [cell for cell in cells if not _was_skipped(cell, project)]
        peer = time_peer(cells, results)
    fresh = sum(not is_forkable(cell.row, 0) for cell in cells)
    once = sum(is_forkable(cell.row, 0) and needs_precedent(cell.row) for cell in cells)
    left_out = sum(map(len, of_row.values())) - len(cells)
    print(f"  {len(cases)} cases, {len(cells)} cells; {left_out} left out")
    print(f"  {fresh} cells are always fresh, and {once} more the first time")
    show("pytest-xdist, a process for each cell", peer)
    show("tfrepro run, the first time on a machine", first, peer)
    show("tfrepro run, again", again, peer)


def _time_first(run: list[str], store: Store) -> float:
    (store.root / MEMORY_FILE).unlink(missing_ok=True)
    return timed(run, REPOSITORY)


def _was_skipped(cell: Cell, project: Project) -> bool:
    record = project.results.records(cell.column).get(cell.row.key)
    return bool(record and record.skipped)
