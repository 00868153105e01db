"""Work that many threads need and only the first should do."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable

from tfrepro.errors import HarnessError


class Once:
    def __init__(self) -> None:
        self._locks: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)
        self._troubles: dict[Hashable, str] = {}

    def require(self, key: Hashable, check: Callable[[], object]) -> None:
        """The first caller with `key` runs `check`. Later ones wait, and share its HarnessError."""
        with self._locks[key]:
            if trouble := self._troubles.get(key):
                raise HarnessError(trouble)
            if key not in self._troubles:
                try:
                    check()
                except HarnessError as error:
                    self._troubles[key] = str(error)
                    raise
                self._troubles[key] = ""
