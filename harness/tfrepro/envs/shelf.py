"""Finding a request's lock without the network."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from pathlib import Path

from tfrepro.envs.lock import Lock, Request, read_lock
from tfrepro.releases import DATA

COMMITTED_LOCKS = DATA / "locks"


class LockShelf:
    """The committed locks, then those in `folders`, in order."""

    def __init__(self, folders: Sequence[Path] = ()) -> None:
        self._folders = [COMMITTED_LOCKS, *folders]
        self._found: dict[str, Lock | None] = {}

    def find(self, request: Request) -> Lock | None:
        name = request.lock_path
        if name not in self._found:
            paths = (folder / name for folder in self._folders)
            lock = next((read_lock(path) for path in paths if path.is_file()), None)
            self._found.setdefault(name, lock)
        return self._found[name]

    def versions(self, request: Request) -> dict[str, str]:
        """Of the release's packages and the extra ones over them, as far as they are locked."""
        locks = filter(None, map(self.find, (request.base, request)))
        return {name: version for lock in locks for name, version in lock.versions.items()}

    def put(self, request: Request, lock: Lock) -> None:
        self._found[request.lock_path] = lock

    def forget(self) -> None:
        """Look in the folders again when a lock is next needed."""
        self._found.clear()


def is_committed(request: Request) -> bool:
    return (COMMITTED_LOCKS / request.lock_path).is_file()


def may_have_moved(request: Request, lock: Lock) -> bool:
    """Whether resolving again could give another lock. A committed one waits for `refresh`."""
    return lock.provisional and lock.as_of < str(utc_today()) and not is_committed(request)


def utc_today() -> date:
    return datetime.now(UTC).date()
