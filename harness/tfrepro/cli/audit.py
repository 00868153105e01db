import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tfrepro.execute.forkable import is_forkable, needs_precedent
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.scheduler import Listener, Mode, Options, Run
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict, has_drifted
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.plan import plan
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Recorded
from tfrepro.report.findings import trouble_of
from tfrepro.report.progress import show_progress
from tfrepro.results.folder import Results


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    recorded = Recorded(project.results, project.shelf)
    forkable = [
        cell
        for cell in plan(project.rows(args.names), args.tf)
        if not cell.skip_reason
        and any(is_forkable(cell.row, n) for n in range(len(cell.row.steps)))
        and (not needs_precedent(cell.row) or recorded.current(cell))
    ]
    cells = list(dict.fromkeys([*forkable, *(each for cell in forkable for each in cell.controls)]))
    with show_progress(2 * len(cells)) as listener:
        forked = _run(cells, Mode.FORKED, project, listener)
        fresh = _run(cells, Mode.FRESH, project, listener)
    errors = [each for each in (*forked, *fresh) if each.judged.verdict is Verdict.ERROR]
    for outcome in errors:
        print(plain(f"Error: {outcome.judged.cell}: {trouble_of(outcome)}"))
    compared = [
        (one.judged, other.judged)
        for one, other in zip(forked, fresh, strict=True)
        if _is_a_credible_fork(one, recorded)
    ]
    differing = [pair for pair in compared if has_drifted(pair[0].judgement, pair[1].judgement)]
    for pair in differing:
        print(plain(f"Differs: {pair[0].cell}"))
        for way, judged in zip(("forked", "fresh"), pair, strict=True):
            print(plain(f"  {way}: {judged.verdict}, {judged.judgement.summary[:200]}"))
    print(f"{len(compared)} cells ran both forked and fresh; {len(differing) or 'none'} differ.")
    return 3 if errors else int(bool(differing))


def _is_a_credible_fork(outcome: Outcome, recorded: Recorded) -> bool:
    cell, judgement = outcome.judged.cell, outcome.judged.judgement
    if not (outcome.execution and outcome.execution.warm):
        return False
    if not needs_precedent(cell.row):
        return True
    precedent = recorded.judged(cell)
    return precedent is not None and not has_drifted(precedent.judgement, judgement)


def _run(cells: Sequence[Cell], mode: Mode, project: Project, listener: Listener) -> list[Outcome]:
    """An audit records nothing."""
    options = Options(mode, lock_folders=(project.results.locks,))
    with (
        tempfile.TemporaryDirectory() as scratch,
        Run(cells, Results(Path(scratch)), options, listener) as run,
    ):
        return run.wait()
