"""Taking turns, so that the environments in use fit the store's cap: those cannot be evicted."""

import contextlib
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from tfrepro.envs.lock import Build, Request
from tfrepro.sizes import GB, MB

ESTIMATED_SIZE = {Build.CPU: 1500 * MB, Build.CUDA: 2 * GB, Build.GPU: 6 * GB, Build.TPU: 2 * GB}
_FOR_TOOLS_AND_EXTRAS = 1 * GB


class Room:
    """A batch leaves room for a cell that needs another release, such as a writer's.

    One batch and one cell are always let in, however small the cap.
    """

    def __init__(self, cap: int) -> None:
        self._budget = cap - _FOR_TOOLS_AND_EXTRAS
        self._batches: Counter[Request] = Counter()
        self._cells: Counter[Request] = Counter()
        self._changed = threading.Condition()

    def for_batch(self, request: Request) -> contextlib.AbstractContextManager[None]:
        wanted = {request.base}

        def fits() -> bool:
            has_room = self._size_with(wanted) + ESTIMATED_SIZE[Build.CPU] <= self._budget
            return has_room or request.base in self._batches or not self._in_use()

        return self._hold(self._batches, wanted, fits)

    def for_cell(self, requests: Iterable[Request]) -> contextlib.AbstractContextManager[None]:
        wanted = {request.base for request in requests}

        def fits() -> bool:
            has_room = self._size_with(wanted) <= self._budget
            return has_room or wanted <= self._in_use() or not self._cells

        return self._hold(self._cells, wanted, fits)

    def _in_use(self) -> set[Request]:
        return {*self._batches, *self._cells}

    def _size_with(self, wanted: set[Request]) -> int:
        return sum(ESTIMATED_SIZE[base.build] for base in self._in_use() | wanted)

    @contextlib.contextmanager
    def _hold(
        self, holders: Counter[Request], wanted: set[Request], fits: Callable[[], bool]
    ) -> Iterator[None]:
        with self._changed:
            self._changed.wait_for(fits)
            holders += Counter(wanted)
            self._changed.notify_all()
        try:
            yield
        finally:
            with self._changed:
                holders -= Counter(wanted)
                self._changed.notify_all()
