import tempfile
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from tfrepro.execute.forkable import is_forkable
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.scheduler import Listener, Mode, Options, Run
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict, has_drifted
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.plan import plan
from tfrepro.matrix.project import Project
from tfrepro.report.findings import trouble_of
from tfrepro.report.progress import show_progress
from tfrepro.results.folder import Results


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    forkable = [
        cell
        for cell in plan(project.rows(args.names), args.tf)
        if not cell.skip_reason
        and any(is_forkable(cell.row, n) for n in range(len(cell.row.steps)))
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
        if one.execution and one.execution.warm
    ]
    differing = [pair for pair in compared if has_drifted(pair[0].judgement, pair[1].judgement)]
    for pair in differing:
        print(plain(f"Differs: {pair[0].cell}"))
        for way, judged in zip(("forked", "fresh"), pair, strict=True):
            print(plain(f"  {way}: {judged.verdict}, {judged.judgement.summary[:200]}"))
    print(f"{len(compared)} cells ran both forked and fresh; {len(differing) or 'none'} differ.")
    return 3 if errors else int(bool(differing))


def _run(cells: Sequence[Cell], mode: Mode, project: Project, listener: Listener) -> list[Outcome]:
    """An audit records nothing."""
    options = Options(mode, lock_folders=(project.results.locks,))
    with (
        tempfile.TemporaryDirectory() as scratch,
        Run(cells, Results(Path(scratch)), options, listener) as run,
    ):
        return run.wait()
