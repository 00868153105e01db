"""Progress on standard error: a live bar in a terminal, plain lines elsewhere."""

import contextlib
import sys
import time
from collections.abc import Iterator

from tfrepro.execute.ledger import Outcome
from tfrepro.execute.scheduler import Listener
from tfrepro.judge.messages import plain

_SECONDS_BETWEEN_LINES = 10


class Lines(Listener):
    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._told_at = time.monotonic()

    @contextlib.contextmanager
    def working(self, activity: str) -> Iterator[None]:
        self.notice(f"{activity} ...")
        yield

    def notice(self, text: str) -> None:
        sys.stderr.write(plain(text) + "\n")

    def finished(self, outcome: Outcome) -> None:
        self._done += 1
        if time.monotonic() - self._told_at > _SECONDS_BETWEEN_LINES:
            self._told_at = time.monotonic()
            self.notice(f"{self._done} of {self._total} cells")


class Bar(Listener):
    def __init__(self, total: int) -> None:
        from rich import progress
        from rich.console import Console

        self.display = progress.Progress(
            progress.SpinnerColumn(),
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(bar_width=20),
            progress.TimeElapsedColumn(),
            console=Console(stderr=True),
            transient=True,
            refresh_per_second=5,
            redirect_stdout=False,
        )
        self._total = total
        self._done = 0
        self._cells = self.display.add_task(f"0 of {total} cells", total=total or None)

    @contextlib.contextmanager
    def working(self, activity: str) -> Iterator[None]:
        task = self.display.add_task(plain(activity), total=None)
        try:
            yield
        finally:
            self.display.remove_task(task)

    def notice(self, text: str) -> None:
        self.display.console.print(plain(text), markup=False, highlight=False, emoji=False)

    def finished(self, outcome: Outcome) -> None:
        self._done += 1
        description = f"{self._done} of {self._total} cells"
        self.display.update(self._cells, completed=self._done, description=description)


@contextlib.contextmanager
def show_progress(total: int) -> Iterator[Listener]:
    if sys.stderr.isatty():
        bar = Bar(total)
        with bar.display:
            yield bar
    else:
        yield Lines(total)
