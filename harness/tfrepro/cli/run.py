import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from tfrepro.cases.model import Device
from tfrepro.judge.messages import plain
from tfrepro.matrix.plan import only_changed, plan, with_companions
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Table
from tfrepro.report.document import as_json, table_document

if TYPE_CHECKING:
    from tfrepro.execute.ledger import Outcome


def main(args: Namespace) -> int:
    project = Project(args.cases, args.results)
    cells = with_companions(plan(project.rows(args.names), args.tf, Device(args.device)))
    if args.changed:
        cells = only_changed(cells, project.results, project.shelf)
    if not cells:
        nothing = "Every cell has a current result." if args.changed else "No cell is selected."
        print(as_json(table_document(Table([], []))) if args.json else nothing)
        return 0

    # Imported here, so that having nothing to do is quick.
    from tfrepro.execute.scheduler import Mode, Options, Run
    from tfrepro.report import findings
    from tfrepro.report.progress import show_progress
    from tfrepro.report.terminal import terminal_width, wants_colour

    options = Options(Mode.FRESH if args.fresh else Mode.WARM, args.jobs)
    with show_progress(len(cells)) as listener:
        run = Run(cells, project.results, options, listener)
        try:
            with run:
                outcomes = run.wait()
        finally:
            findings.update_compatibility(project, run, listener)
    if args.output:
        _show_output(outcomes)
    if args.json:
        print(findings.run_json(outcomes))
    else:
        print(findings.run_text(outcomes, project, terminal_width(), wants_colour()))
    return findings.exit_status(outcomes)


def _show_output(outcomes: Sequence["Outcome"]) -> None:
    for outcome in outcomes:
        if execution := outcome.execution:
            text = f"--- {outcome.judged.cell}\n{execution.stdout}{execution.stderr}"
            print(plain(text).rstrip(), file=sys.stderr)
