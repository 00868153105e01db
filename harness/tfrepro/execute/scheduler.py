"""The one scheduler, beneath the CLI, pytest and nox.

Cells that share a runtime form a batch. A few batches are open at once, so that the next ones
build and import while this one runs, and all of them feed one pool of cells.
"""

import contextlib
import math
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import Self

import psutil

from tfrepro.devices import Device
from tfrepro.envs.environments import Environments
from tfrepro.envs.room import Room
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.execute.accelerators.fit import cannot_run_here
from tfrepro.execute.execution import Execution, failed_execution
from tfrepro.execute.forkable import is_forkable
from tfrepro.execute.guests import Guests
from tfrepro.execute.ledger import Ledger, Outcome
from tfrepro.execute.memory import MEMORY_FILE, Memory
from tfrepro.execute.recorder import Recorder
from tfrepro.execute.runner import Runner, WarmServers
from tfrepro.execute.sandbox import Sandbox, find_sandbox
from tfrepro.host import core_count, missing_device
from tfrepro.judge.verdicts import Judgement, Verdict
from tfrepro.matrix.cell import Cell, Runtime
from tfrepro.matrix.table import Judged, Recorded
from tfrepro.processes import kill_commands
from tfrepro.results.folder import Results
from tfrepro.sizes import GB

# Up to 2.11, TensorFlow idles for a second at a time when it joins threads.
_CELLS_PER_CORE = 3
# An import never idles, and several on one core slow each other down.
_FRESH_CELLS_PER_CORE = 1.5
_MAX_OPEN_BATCHES = 12
_MEMORY_PER_CELL = 1 * GB


class Mode(Enum):
    WARM = auto()
    """Fork where that is safe, and confirm news in a fresh process."""
    FRESH = auto()
    FORKED = auto()
    """Fork wherever that is safe, and confirm nothing: the side of an audit that is on trial."""


class Listener:
    """What a run tells as it goes, from any thread."""

    def working(self, activity: str) -> contextlib.AbstractContextManager[object]:
        return contextlib.nullcontext()

    def notice(self, text: str) -> None:
        pass

    def finished(self, outcome: Outcome) -> None:
        pass


@dataclass(frozen=True)
class Options:
    mode: Mode = Mode.WARM
    jobs: int | None = None
    """Cells at once. Default: from the cores and the free memory."""
    sandbox: Sandbox | None = None
    """Default: the system's, or none with a notice."""
    newest_first: bool = False
    """New releases take longest to import, so this ends a run of one cell a release sooner."""
    lock_folders: tuple[Path, ...] = ()
    """Where to look for locks after the results' own."""


class Run:
    """Runs in the background from `__enter__`. Leaving early cancels it and keeps what is final."""

    def __init__(
        self,
        cells: Sequence[Cell],
        results: Results,
        options: Options | None = None,
        listener: Listener | None = None,
    ) -> None:
        self.cells = cells
        self.outcomes: dict[Cell, Outcome] = {}
        self._options = options = options or Options()
        self._listener = listener = listener or Listener()
        self._store = Store.from_environment()
        lock_folders = [results.locks, *options.lock_folders]
        self._environments = Environments(self._store, lock_folders, listener.working)
        self._skipped = {cell: judged for cell in cells if (judged := _not_to_run(cell))}
        self._runnable = [cell for cell in cells if cell not in self._skipped]
        # A damaged file is reported before anything runs.
        for column in {cell.column for cell in self._runnable}:
            results.records(column)
        for cell in self._runnable:
            cell.fingerprint(self._environments.shelf)
        self._memory = Memory(self._store.root / MEMORY_FILE)
        self._ledger = Ledger(
            self._runnable,
            Recorded(results, self._environments.shelf),
            (column.release for column in results.columns()),
            seen_fresh=self._memory,
            confirm_warm=options.mode is not Mode.FORKED,
        )
        self._may_fork = {cell for cell in self._runnable if self._ledger.may_fork(cell)}
        self._recorder = Recorder(results, self._environments.shelf)
        self._room = Room(self._store.cap)
        self._state = threading.Condition()
        self._runner: Future[Runner] = Future()
        self._cancelled = self._done = False
        self._failure: BaseException | None = None
        self._thread = threading.Thread(target=self._main, name="tfrepro-run")

    @property
    def changed_results(self) -> bool:
        return self._recorder.changed_results

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, error_type: object, *_: object) -> None:
        if error_type or len(self.outcomes) < len(self.cells):
            self._cancel()
        while self._thread.is_alive():
            try:
                self._thread.join(0.1)
            except KeyboardInterrupt:
                self._cancel()
            if self._cancelled:
                kill_commands()
        if self._failure and not error_type:
            raise self._failure

    def outcome(self, cell: Cell) -> Outcome:
        """Waits for it."""
        with self._state:
            self._state.wait_for(lambda: cell in self.outcomes or self._done or self._failure)
            if cell not in self.outcomes:
                raise self._failure or HarnessError(f"The run ended before {cell}.")
            return self.outcomes[cell]

    def wait(self) -> list[Outcome]:
        """Every outcome, once the results hold it. Bytecode may still be compiling."""
        return [self.outcome(cell) for cell in self.cells]

    def _cancel(self) -> None:
        with self._state:
            self._cancelled = True
            self._state.notify_all()
        self._store.cancelled.set()
        if self._runner.done() and not self._runner.exception():
            self._runner.result().guests.stop()

    def _main(self) -> None:
        try:
            with self._state:
                self._publish(map(Outcome, self._skipped.values()))
            try:
                if self._runnable:
                    self._run_all()
            finally:
                with self._state:
                    self._recorder.write()
        except BaseException as error:
            self._failure = self._failure or error
        finally:
            with self._state:
                self._done = True
                self._state.notify_all()

    def _run_all(self) -> None:
        slots = self._options.jobs or _affordable_slots(self._options.mode)
        batches: dict[Runtime, list[Cell]] = defaultdict(list)
        long_first = sorted(self._runnable, key=self._memory.estimate, reverse=True)
        for cell in sorted(long_first, key=lambda c: c.release, reverse=self._options.newest_first):
            batches[cell.runtimes[-1]].append(cell)
        open_batches = min(max(2, slots * 2 // 3), _MAX_OPEN_BATCHES)
        with ThreadPoolExecutor(slots) as pool, ThreadPoolExecutor(open_batches) as batch_pool:
            # The first environments build while a machine without bubblewrap fetches it.
            work = [batch_pool.submit(self._run_batch, pool, *batch) for batch in batches.items()]
            with contextlib.closing(self._start_guests()):
                wait(work)
                self._confirm_without_load(pool)
                self._memory.save()

    def _start_guests(self) -> Guests:
        try:
            sandbox = self._options.sandbox or find_sandbox(self._store)
            if sandbox.program is None:
                self._listener.notice(
                    f"Running without a sandbox, as any test suite. {sandbox.why_not}"
                )
        except BaseException as error:
            self._fail(error)
            self._runner.set_exception(error)
            raise
        guests = Guests(self._environments, sandbox)
        self._runner.set_result(Runner(guests))
        return guests

    def _run_batch(self, pool: ThreadPoolExecutor, runtime: Runtime, cells: list[Cell]) -> None:
        if self._cancelled:
            return
        with self._cancelling_on_failure(), contextlib.ExitStack() as held:
            held.enter_context(self._room.for_batch(runtime.request))
            try:
                held.enter_context(self._environments.use(runtime.request))
            except (HarnessError, OSError) as error:
                for cell in cells:
                    self._settle(cell, failed_execution(cell, error, self._environments))
                return
            guests, warm = self._runner.result().guests, {}
            if self._is_worth_warming(runtime, cells) and not self._cancelled:
                # If it does not start, the cells run fresh and tell why.
                with contextlib.suppress(HarnessError, OSError):
                    warm[runtime] = held.enter_context(guests.serve(runtime, warm=True))
            list(pool.map(lambda cell: self._run_cell(cell, warm), cells))

    def _is_worth_warming(self, runtime: Runtime, cells: list[Cell]) -> bool:
        if self._options.mode is Mode.FRESH or cells[0].device is not Device.CPU:
            return False
        forks = sum(
            its == runtime and is_forkable(cell.row, number)
            for cell in self._may_fork.intersection(cells)
            for number, its in enumerate(cell.runtimes)
        )
        return forks >= (1 if self._options.mode is Mode.FORKED else 2)

    def _run_cell(self, cell: Cell, warm: WarmServers | None = None) -> None:
        if not self._cancelled:
            with self._cancelling_on_failure():
                with self._room.for_cell(runtime.request for runtime in cell.runtimes):
                    servers = warm if cell in self._may_fork else None
                    execution = self._runner.result().run(cell, servers)
                self._settle(cell, execution)

    def _settle(self, cell: Cell, execution: Execution) -> None:
        with self._state:
            # Whatever ends after a cancellation was ended by it.
            if self._cancelled:
                return
            self._memory.note(cell, execution)
            final, again = self._ledger.add(cell, execution)
            self._publish(final)
        for each in again:
            self._run_cell(each)

    def _confirm_without_load(self, pool: ThreadPoolExecutor) -> None:
        while not self._cancelled and (suspects := self._ledger.take_suspects()):
            self._runner.result().guests.compiler.wait()
            with self._listener.working(f"confirming {len(suspects)} cells without the load"):
                # Scripts that only wait are no load on each other.
                waiting = [cell for cell, execution in suspects.items() if execution.idle]
                list(pool.map(lambda cell: self._run_cell(cell), waiting))
                for cell in suspects:
                    if cell not in waiting:
                        self._run_cell(cell)

    @contextlib.contextmanager
    def _cancelling_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            self._fail(error)

    def _fail(self, error: BaseException) -> None:
        self._failure = self._failure or error
        self._cancel()

    def _publish(self, outcomes: Iterable[Outcome]) -> None:
        for outcome in outcomes:
            self.outcomes[outcome.judged.cell] = outcome
            self._recorder.add(outcome)
            self._listener.finished(outcome)
        self._state.notify_all()
        if len(self.outcomes) == len(self.cells):
            self._recorder.write()
        else:
            self._recorder.write_if_due()


def _not_to_run(cell: Cell) -> Judged | None:
    """Where the device is missing, that is every cell's reason."""
    reason = missing_device(cell.device) or cell.skip_reason or cannot_run_here(cell)
    return Judged(cell, Judgement(Verdict.SKIPPED, reason=reason)) if reason else None


def _affordable_slots(mode: Mode) -> int:
    by_memory = psutil.virtual_memory().available * 2 // 3 // _MEMORY_PER_CELL
    per_core = _FRESH_CELLS_PER_CORE if mode is Mode.FRESH else _CELLS_PER_CORE
    return max(1, min(math.ceil(core_count() * per_core), by_memory))
