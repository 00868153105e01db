"""What the store remembers of earlier runs. It only saves time: losing it loses nothing."""

import contextlib
import json
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.execute.execution import Execution
from tfrepro.files import digest, write_text
from tfrepro.judge.observation import Record
from tfrepro.matrix.cell import Cell

_MAX_KEPT = 20_000


class Memory:
    """How long each row takes, and, as a container of records, what fresh processes have shown."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seconds: dict[str, float] = {}
        self._seen_fresh: dict[str, None] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            seconds, seen_fresh = json.loads(path.read_bytes())
            self._seconds = {key: float(value) for key, value in seconds}
            self._seen_fresh = dict.fromkeys(seen_fresh)

    def __contains__(self, record: object) -> bool:
        return isinstance(record, Record) and _outcome(record) in self._seen_fresh

    def estimate(self, cell: Cell) -> float:
        """A row that has never run may be long."""
        return self._seconds.get(cell.row.key, cell.row.check.timeout)

    def note(self, cell: Cell, execution: Execution) -> None:
        if not execution.record.observations:
            return
        self._seconds.pop(cell.row.key, None)
        self._seconds[cell.row.key] = round(execution.seconds, 2)
        if not execution.warm:
            self._seen_fresh[_outcome(execution.record)] = None

    def save(self) -> None:
        kept = [list(each)[-_MAX_KEPT:] for each in (self._seconds.items(), self._seen_fresh)]
        with contextlib.suppress(HarnessError):
            write_text(self._path, json.dumps(kept))


def _outcome(record: Record) -> str:
    return digest(record.fingerprint, [each.signature for each in record.observations])
