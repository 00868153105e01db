"""What a run has to tell beside its table: unexpected cells, errors and drift."""

import shlex
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tfrepro.errors import InputError
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.scheduler import Listener, Run
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Table
from tfrepro.report.commands import folder_options, repeat_command
from tfrepro.report.document import as_json, table_document
from tfrepro.report.markdown import FILE_NAME, write_compatibility
from tfrepro.report.published import PACKAGE
from tfrepro.report.terminal import table_text, totals, wrapped

_MAX_DETAILED = 20
_MAX_STACK_LINES = 12


def explanation(outcome: Outcome, project: Project, width: int = 80) -> str:
    """What was expected, what happened and the command that repeats it."""
    judged = outcome.judged
    cell, judgement = judged.cell, judged.judgement
    hanging = " " * 12
    lines = [
        *wrapped(f"expected: {cell.expectation}", width, "  ", hanging),
        *wrapped(f"happened: {judgement.verdict}, {judgement.summary[:600]}", width, "  ", hanging),
    ]
    if judgement.observation and judgement.observation.stack:
        stack = judgement.observation.stack.split("\n")
        is_traceback = bool(judgement.observation.chain)
        shown = stack[-4:] if is_traceback else stack[:_MAX_STACK_LINES]
        lines += [f"    {line}"[:width] for line in shown if line]
    return "\n".join([*lines, f"  repeat:   {repeat_command(cell, project)}"])


def trouble_of(outcome: Outcome) -> str:
    return plain(
        (outcome.execution and outcome.execution.trouble) or outcome.judged.judgement.reason
    )


def run_table(outcomes: Sequence[Outcome]) -> Table:
    rows = {outcome.judged.cell.row for outcome in outcomes}
    cases = sorted({row.case for row in rows}, key=lambda case: case.slug)
    ordered = [row for case in cases for row in case.rows if row in rows]
    return Table(ordered, (outcome.judged for outcome in outcomes))


def run_text(
    outcomes: Sequence[Outcome],
    project: Project,
    width: int,
    colour: bool,
    explain: bool = True,
) -> str:
    """The table, then the findings. Without `explain`, the caller has shown each failure."""
    table = run_table(outcomes)
    parts = [table_text(table, width, colour).rstrip()]
    unexpected = [outcome for outcome in outcomes if outcome.judged.unexpected]
    if explain:
        for outcome in unexpected[:_MAX_DETAILED]:
            heading = plain(f"Unexpected: {outcome.judged.cell}")
            parts.append(f"{heading}\n{explanation(outcome, project, width)}")
        parts.append(
            "\n".join(plain(f"Unexpected: {o.judged.cell}") for o in unexpected[_MAX_DETAILED:])
        )
        parts += _errors(outcomes, width)
    parts.append("\n".join(_drift(outcomes, width)))
    if unexpected and not project.folder.resolve().is_relative_to(PACKAGE):
        accept = plain(shlex.join(["tfrepro", "accept", *folder_options(project)]))
        parts.append(f"If the unexpected cells are right, write them into case.yaml: {accept}")
    return "\n\n".join(filter(None, [*parts, totals(table.cells)]))


def exit_status(outcomes: Sequence[Outcome]) -> int:
    if any(outcome.judged.verdict is Verdict.ERROR for outcome in outcomes):
        return 3
    return int(any(outcome.judged.unexpected for outcome in outcomes))


def _errors(outcomes: Iterable[Outcome], width: int) -> Iterable[str]:
    cells = defaultdict(list)
    for outcome in outcomes:
        if outcome.judged.verdict is Verdict.ERROR:
            cells[trouble_of(outcome)].append(outcome.judged.cell)
    for trouble, affected in cells.items():
        more = f" and {len(affected) - 1} more" if len(affected) > 1 else ""
        lines = (part for line in trouble.split("\n") for part in wrapped(line, width, "  "))
        yield "\n".join([plain(f"Error: {affected[0]}{more}"), *lines])


def _drift(outcomes: Iterable[Outcome], width: int) -> Iterable[str]:
    for outcome in outcomes:
        if before := outcome.drifted_from:
            now = outcome.judged.judgement
            yield plain(f"Drift: {outcome.judged.cell}")
            for word, judgement in (("was", before), ("now", now)):
                text = f"{word} {judgement.verdict}, {judgement.summary[:200]}"
                yield from wrapped(text, width, "  ", "      ")


def run_json(outcomes: Sequence[Outcome]) -> str:
    drift = {o.judged.cell: o.drifted_from for o in outcomes if o.drifted_from}
    return as_json(table_document(run_table(outcomes), drift))


def update_compatibility(project: Project, run: Run, listener: Listener) -> None:
    """After a run. Loading every case only to change nothing would slow a run of one."""
    if run.changed_results or (project.is_fully_loaded and project.results.folder.is_dir()):
        project.results.forget()
        project.shelf.forget()
        try:
            write_compatibility(project)
        except InputError as error:
            listener.notice(f"{FILE_NAME} was not updated: {error}")
