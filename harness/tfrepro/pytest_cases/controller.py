"""The run behind a pytest session's items."""

import contextlib
import os
import threading
from pathlib import Path

import pytest

from tfrepro.devices import Device
from tfrepro.errors import InputError, TfreproError
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.scheduler import Mode, Options, Run
from tfrepro.files import write_text
from tfrepro.judge.messages import plain
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.plan import cells_to_run
from tfrepro.matrix.project import Project
from tfrepro.pytest_cases.remote import CellId, Reply
from tfrepro.releases import catalogue
from tfrepro.report import findings
from tfrepro.report.progress import Lines
from tfrepro.report.terminal import terminal_width


class _Progress(Lines):
    """pytest shows each cell, but not the building that comes before."""

    def __init__(self, terminal: int) -> None:
        super().__init__(0)
        self._terminal = terminal

    def notice(self, text: str) -> None:
        os.write(self._terminal, f"{plain(text)}\n".encode())

    def finished(self, outcome: Outcome) -> None:
        pass


class Controller:
    def __init__(self, config: pytest.Config, terminal: int) -> None:
        self.has_started = False
        self._config = config
        self._starting = threading.Lock()
        self._running = contextlib.ExitStack()
        self._listener = _Progress(terminal)
        self._problem = ""

    def start(self, cells: list[CellId]) -> None:
        with self._starting:
            if self.has_started:
                return
            option = self._config.option
            folders = sorted({cell.cases for cell in cells})
            if len(folders) > 1:
                raise InputError(f"Run one folder of cases at a time, not {' and '.join(folders)}.")
            self._project = project = Project(Path(folders[0]), option.tf_results)
            slugs = list(dict.fromkeys(cell.row.partition("/")[0] for cell in cells))
            rows = {row.key: row for row in project.rows(slugs)}
            releases, device = catalogue().by_name, Device(option.tf_device)
            self._cells = {c: Cell(rows[c.row], releases[c.release], device) for c in cells}
            planned = cells_to_run(list(self._cells.values()), project, changed=option.tf_changed)
            options = Options(Mode.FRESH if option.tf_fresh else Mode.WARM)
            self._run = Run(planned, project.results, options, self._listener)
            self._running.enter_context(self._run)
            self._unanswered = set(cells)
            self.has_started = True

    def reply(self, cell: CellId) -> Reply:
        outcome = self._run.outcome(self._cells[cell])
        self._unanswered.discard(cell)
        judged, execution = outcome.judged, outcome.execution
        if judged.unexpected:
            explanation = findings.explanation(outcome, self._project, terminal_width())
            text = f"unexpected {judged.verdict}\n{explanation}"
        elif judged.verdict is Verdict.ERROR:
            text = findings.trouble_of(outcome)
        else:
            text = plain(judged.judgement.summary)
        stdout, stderr = (
            (plain(execution.stdout), plain(execution.stderr)) if execution else ("", "")
        )
        seconds = execution.seconds if execution else 0
        return Reply(judged.verdict.value, judged.unexpected, text, stdout, stderr, seconds)

    def finish(self) -> bool:
        """Stop what -x has left running. False if any cell, or the writing, went wrong."""
        if not self.has_started:
            return True
        try:
            with self._running:
                # Controls and workarounds that -k left out have no item to wait for them.
                if not self._unanswered:
                    self._run.wait()
            findings.update_compatibility(self._project, self._run, self._listener)
            if path := self._config.option.tf_json:
                write_text(path, findings.run_json(self._outcomes()))
        except TfreproError as error:
            self._problem = plain(str(error))
        return not self._problem and not findings.exit_status(self._outcomes())

    def summary(self, colour: bool) -> str:
        if not self.has_started or not (outcomes := self._outcomes()):
            return self._problem
        text = findings.run_text(outcomes, self._project, terminal_width(), colour, explain=False)
        return f"{text}\n{self._problem}".rstrip()

    def _outcomes(self) -> list[Outcome]:
        return [self._run.outcomes[cell] for cell in self._run.cells if cell in self._run.outcomes]
