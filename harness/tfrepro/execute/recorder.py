"""Writing what a run has settled into the results, a few seconds' worth at a time."""

import time
from collections import defaultdict

from tfrepro.envs.lock import Request
from tfrepro.envs.shelf import LockShelf, is_committed
from tfrepro.execute.ledger import Outcome
from tfrepro.judge.observation import Record
from tfrepro.results.folder import Column, Results

_WRITE_EVERY_SECONDS = 2


class Recorder:
    """Not for sharing between threads."""

    def __init__(self, results: Results, shelf: LockShelf) -> None:
        self.changed_results = False
        self._results = results
        self._shelf = shelf
        self._records: dict[Column, dict[str, Record]] = defaultdict(dict)
        self._locks: set[Request] = set()
        self._written_at = time.monotonic()

    def add(self, outcome: Outcome) -> None:
        cell = outcome.judged.cell
        if outcome.to_store:
            self._records[cell.column][cell.row.key] = outcome.to_store
        if outcome.execution and not outcome.execution.record.error:
            for runtime in cell.runtimes:
                self._locks |= {runtime.request, runtime.request.base}

    def write_if_due(self) -> None:
        if time.monotonic() - self._written_at > _WRITE_EVERY_SECONDS:
            self.write()

    def write(self) -> None:
        # Locks first: a record without its lock would read as stale.
        while self._locks:
            request = self._locks.pop()
            if not is_committed(request) and (lock := self._shelf.find(request)):
                self._results.keep_lock(request.lock_path, lock)
        while self._records:
            self._results.update(*self._records.popitem())
            self.changed_results = True
        self._written_at = time.monotonic()
