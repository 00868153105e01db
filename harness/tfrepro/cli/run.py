import contextlib
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tfrepro.devices import Device
from tfrepro.errors import InputError
from tfrepro.judge.messages import plain
from tfrepro.matrix.plan import cells_to_run, plan
from tfrepro.matrix.project import DEFAULT_CASES, Project
from tfrepro.matrix.table import Table
from tfrepro.report.document import as_json, table_document
from tfrepro.report.published import published_cases

if TYPE_CHECKING:
    from tfrepro.execute.ledger import Outcome


_RESULTS_OF_PUBLISHED = Path("published-results")


def main(args: Namespace) -> int:
    project, lock_folders = _project(args)
    selected = plan(project.rows(args.names), args.tf, Device(args.device))
    cells = cells_to_run(selected, project, changed=args.changed)
    if not cells:
        nothing = "Every cell has a current result." if args.changed else "No cell is selected."
        print(as_json(table_document(Table([], []))) if args.json else nothing)
        return 0

    # Imported here, so that having nothing to do is quick.
    from tfrepro.execute.scheduler import Mode, Options, Run
    from tfrepro.report import findings
    from tfrepro.report.progress import show_progress
    from tfrepro.report.terminal import terminal_width, wants_colour

    options = Options(Mode.FRESH if args.fresh else Mode.WARM, args.jobs, lock_folders=lock_folders)
    # The answer is shown before the run has compiled the last bytecode for the next one.
    with contextlib.ExitStack() as ending:
        with show_progress(len(cells)) as listener:
            run = Run(cells, project.results, options, listener)
            ending.callback(findings.update_compatibility, project, run, listener)
            outcomes = ending.enter_context(run).wait()
        if args.output:
            _show_output(outcomes)
        if args.json:
            answer = findings.run_json(outcomes)
        else:
            answer = findings.run_text(outcomes, project, terminal_width(), wants_colour())
        print(answer, flush=True)
    return findings.exit_status(outcomes)


def _project(args: Namespace) -> tuple[Project, tuple[Path, ...]]:
    """With the other folders in which its locks may be. The package is never written to."""
    if args.published:
        published = Project(published_cases())
        results = args.results or _RESULTS_OF_PUBLISHED
        return Project(published.folder, results), (published.results.locks,)
    if not (args.cases or DEFAULT_CASES.exists()):
        remedy = "Name your folder of cases with --cases, or run tfrepro's own with --published."
        raise InputError(f"{DEFAULT_CASES}: no such folder. {remedy}")
    return Project(args.cases, args.results), ()


def _show_output(outcomes: Sequence["Outcome"]) -> None:
    for outcome in outcomes:
        if execution := outcome.execution:
            text = f"--- {outcome.judged.cell}\n{execution.stdout}{execution.stderr}"
            print(plain(text).rstrip(), file=sys.stderr)
