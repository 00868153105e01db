"""How long each row takes, kept in the store so that long cells can start first."""

import contextlib
import json
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.files import write_text
from tfrepro.matrix.cell import Cell

_MAX_KEPT = 20_000


class Durations:
    """Only a hint: losing the file loses nothing."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seconds: dict[str, float] = {}
        with contextlib.suppress(OSError, ValueError, TypeError, AttributeError):
            self._seconds = {k: float(v) for k, v in json.loads(path.read_bytes()).items()}

    def estimate(self, cell: Cell) -> float:
        """A row that has never run may be long."""
        return self._seconds.get(cell.row.key, cell.row.check.timeout)

    def note(self, cell: Cell, seconds: float) -> None:
        self._seconds.pop(cell.row.key, None)
        self._seconds[cell.row.key] = round(seconds, 2)

    def save(self) -> None:
        with contextlib.suppress(HarnessError):
            write_text(self._path, json.dumps(dict(list(self._seconds.items())[-_MAX_KEPT:])))
