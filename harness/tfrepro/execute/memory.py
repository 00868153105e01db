"""What the store remembers of earlier runs. It only saves time: losing it loses nothing."""

import contextlib
import json
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.execute.execution import Execution
from tfrepro.files import digest, write_text
from tfrepro.host import machine_traits
from tfrepro.judge.observation import Record
from tfrepro.matrix.cell import Cell

MEMORY_FILE = "memory.json"
_MAX_KEPT = 20_000


class Memory:
    """How long each row takes. It contains the records that a fresh process last gave here."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._seconds: dict[str, float] = {}
        self._seen_fresh: dict[str, str] = {}
        with contextlib.suppress(OSError, ValueError, TypeError):
            seconds, seen_fresh = json.loads(path.read_bytes())
            self._seconds = {key: float(value) for key, value in seconds}
            self._seen_fresh = dict(seen_fresh)

    def __contains__(self, record: object) -> bool:
        return isinstance(record, Record) and self._seen_fresh.get(_key(record)) == _outcome(record)

    def estimate(self, cell: Cell) -> float:
        """A row that has never run may be long."""
        return self._seconds.get(cell.row.key, cell.row.check.timeout)

    def note(self, cell: Cell, execution: Execution) -> None:
        if not execution.record.observations:
            return
        self._seconds.pop(cell.row.key, None)
        self._seconds[cell.row.key] = round(execution.seconds, 2)
        if not execution.warm:
            self._seen_fresh.pop(_key(execution.record), None)
            self._seen_fresh[_key(execution.record)] = _outcome(execution.record)

    def save(self) -> None:
        kept = [
            list(each)[-_MAX_KEPT:] for each in (self._seconds.items(), self._seen_fresh.items())
        ]
        with contextlib.suppress(HarnessError):
            write_text(self._path, json.dumps(kept))


def _key(record: Record) -> str:
    # A store can move between machines, as a volume or a home folder.
    return digest(record.fingerprint, machine_traits())


def _outcome(record: Record) -> str:
    return digest([each.signature for each in record.observations])
