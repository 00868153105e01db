"""What comes of running a cell."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from tfrepro.cases.model import LEGACY_KERAS
from tfrepro.envs.environments import Environments
from tfrepro.envs.shelf import LockShelf
from tfrepro.errors import UnavailableError
from tfrepro.execute.answers import anonymous
from tfrepro.judge.observation import Record
from tfrepro.matrix.cell import Cell


@dataclass(frozen=True)
class Execution:
    """A record, with what is known of its run but never stored."""

    record: Record
    stdout: str = ""
    stderr: str = ""
    trouble: str = ""
    """An error's whole message, of which the record holds only what may be published."""
    seconds: float = 0
    cpu_seconds: float = 0
    warm: bool = False
    idle: bool = False
    """It ran out of time while waiting, not while working."""


def failed_execution(cell: Cell, error: Exception, environments: Environments) -> Execution:
    """A skip where something does not exist for the release, else an error."""
    if isinstance(error, UnavailableError):
        return Execution(new_record(cell, environments.shelf, skipped=str(error)))
    reason = anonymous(str(error), environments.store.root) or "failed"
    return Execution(new_record(cell, environments.shelf, error=reason), trouble=str(error))


def new_record(cell: Cell, shelf: LockShelf, **outcome: Any) -> Record:
    request = cell.runtimes[-1].request
    versions: dict[str, Any] = {}
    if base := shelf.find(request.base):
        packages = shelf.versions(request)
        legacy = packages.get("tf-keras") or packages.get("tf-keras-nightly")
        # Before 2.6, Keras is a part of TensorFlow.
        keras = packages.get("keras", base.tensorflow.version)
        uses_legacy = legacy and cell.row.steps[-1].keras == LEGACY_KERAS
        versions = {
            "tensorflow": base.tensorflow.version,
            "keras": legacy if legacy and uses_legacy else keras,
        }
    date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    return Record(cell.fingerprint(shelf), date, **outcome, **versions)
