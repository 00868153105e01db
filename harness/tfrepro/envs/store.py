"""The store: built things, each either complete or not there, within a disk cap.

An entry is a folder and a receipt. The receipt is written last, so a folder without one is
the remains of an interrupted build. Users of an entry share a lock that eviction needs alone.
"""

import contextlib
import fcntl
import json
import os
import shutil
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from tfrepro.errors import HarnessError, InputError
from tfrepro.files import digest, write_text
from tfrepro.sizes import GB, parse_size

DEFAULT_CAP = 40 * GB
# Bytecode and the indexes' pages are not in the tally.
_TALLY_IS_TRUSTED_UP_TO = 0.9
_POLL_SECONDS = 0.02
# What takes minutes to compile is evicted last, and tools are never evicted:
# environments point into them without holding them.
_SLOW_KINDS = ("compiled", "kernels")
EVICTABLE_KINDS = ("envs", "extras", "libraries", *_SLOW_KINDS)
KINDS = (*EVICTABLE_KINDS, "tools")
# Bytecode comes later than the receipt, and no script reads C headers.
_NOT_INVENTORIED = {"__pycache__", "include"}


@dataclass(frozen=True)
class Entry:
    path: Path

    @property
    def kind(self) -> str:
        return self.path.parent.name

    @property
    def receipt(self) -> Path:
        return self.beside(".json")

    def beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)

    def facts(self) -> dict[str, str]:
        """What its builder returned. Empty unless the entry is complete."""
        try:
            return dict(json.loads(self.receipt.read_bytes())) if self.path.is_dir() else {}
        except (OSError, ValueError, TypeError):
            return {}

    def is_intact(self) -> bool:
        return self.facts().get("inventory") == _inventory(self.path)

    def condemn(self) -> None:
        """Have the next user build it again."""
        self.beside(".damaged").touch()


class Store:
    def __init__(self, root: Path, cap: int = DEFAULT_CAP) -> None:
        self.root = root
        self.cap = cap
        self.cancelled = threading.Event()
        """Once set, nothing waits for the store any more, and no build starts."""
        self._reserved: dict[Path, int] = {}

    @classmethod
    def from_environment(cls) -> "Store":
        home = os.environ.get("TFREPRO_HOME") or platformdirs.user_cache_dir("tfrepro")
        cap = os.environ.get("TFREPRO_STORE_CAP")
        try:
            return cls(Path(home).expanduser().resolve(), parse_size(cap) if cap else DEFAULT_CAP)
        except InputError as error:
            raise InputError(f"TFREPRO_STORE_CAP: {error}") from error

    @contextlib.contextmanager
    def use(
        self, kind: str, name: str, build: Callable[[Path], dict[str, str]], size: int = 0
    ) -> Iterator[Entry]:
        """Hold an entry, first calling `build(folder)` if it is missing. `size` is an estimate."""
        entry = Entry(self.root / kind / name)
        if entry.beside(".damaged").exists():
            with self._locked(entry.beside(".build"), fcntl.LOCK_EX):
                # Whoever had the lock before may have rebuilt it.
                if entry.beside(".damaged").exists():
                    self._discard_damaged(entry)
        with self._locked(entry.beside(".use"), fcntl.LOCK_SH):
            if not entry.facts():
                with self._locked(entry.beside(".build"), fcntl.LOCK_EX):
                    if not entry.facts():
                        self._build(entry, build, size)
            entry.receipt.touch()
            yield entry

    @contextlib.contextmanager
    def download_cache(self) -> Iterator[Path]:
        """Hold the installers' cache. Entries are hard links into it, so they share files."""
        with self._locked(self.root / "cache.use", fcntl.LOCK_SH):
            yield self.root / "cache"

    def entries(self) -> list[Entry]:
        """Complete entries and remains, least recently used first."""
        folders = (path for kind in KINDS for path in self.root.glob(f"{kind}/*") if path.is_dir())
        return sorted(map(Entry, folders), key=_last_use)

    def disk_usage(self) -> int:
        return disk_usage(*(self.root / name for name in (*KINDS, "cache")))

    def shrink_to(self, target: int) -> list[Entry]:
        """Evict what nobody holds until the store fits `target` bytes. Returns what went."""
        return self._shrink_to(target, target)[0]

    def _shrink_to(self, target: int, must: int) -> tuple[list[Entry], int]:
        """What went, and the bytes that are left. Slow builds go only to get down to `must`."""
        if (used := self.disk_usage()) > target and self._empty_cache():
            used = self.disk_usage()
        evicted = []
        candidates = [entry for entry in self.entries() if entry.kind in EVICTABLE_KINDS]
        for entry in sorted(candidates, key=lambda entry: entry.kind in _SLOW_KINDS):
            if used <= (must if entry.kind in _SLOW_KINDS else target):
                break
            # Files that another entry links to stay on the disk.
            own = (stat for _, stat in _walk(str(entry.path)) if stat.st_nlink == 1)
            freed = sum(stat.st_blocks * 512 for stat in own)
            if self._remove_if_unused(entry):
                evicted.append(entry)
                used -= freed
        return evicted, used

    def _build(self, entry: Entry, build: Callable[[Path], dict[str, str]], size: int) -> None:
        _remove(entry)
        try:
            self._reserved[entry.path] = size
            self._make_room(entry, size)
            facts = build(entry.path)
            facts |= {"size": str(disk_usage(entry.path)), "inventory": _inventory(entry.path)}
            write_text(entry.receipt, json.dumps(facts))
        except BaseException:
            _remove(entry)
            raise
        finally:
            del self._reserved[entry.path]
        # The estimate may have been too low, and other runs' estimates are not known here.
        self._make_room(entry, int(facts["size"]))

    def _make_room(self, entry: Entry, added: int) -> None:
        """Measuring walks every file, so a tally of what was added since tells when it is due."""
        tally = self.root / "tally"
        room = self.cap - sum(list(self._reserved.values()))
        with self._locked(self.root / "evict", fcntl.LOCK_EX):
            try:
                at_most = int(tally.read_bytes()) + added
            except (OSError, ValueError):
                at_most = self.cap
            if at_most > self.cap * _TALLY_IS_TRUSTED_UP_TO or at_most > room:
                # This waits for other builds if the cache must go: its links keep evicted files.
                # Those builds are then on the disk and reserved too, so `room` may be too small.
                must = self.cap - self._reserved.get(entry.path, 0)
                at_most = self._shrink_to(room, must)[1] + sum(list(self._reserved.values()))
            write_text(tally, str(at_most))

    def _empty_cache(self) -> bool:
        """Whether there was one."""
        if not (self.root / "cache").exists():
            return False
        with self._locked(self.root / "cache.use", fcntl.LOCK_EX):
            shutil.rmtree(self.root / "cache", ignore_errors=True)
        return True

    def _discard_damaged(self, entry: Entry) -> None:
        if not self._remove_if_unused(entry):
            raise HarnessError(f"{entry.path.name} is damaged, and the next run will rebuild it.")
        # A file changed in place has changed in the cache too.
        self._empty_cache()

    def _remove_if_unused(self, entry: Entry) -> bool:
        try:
            with self._locked(entry.beside(".use"), fcntl.LOCK_EX | fcntl.LOCK_NB):
                _remove(entry)
        except BlockingIOError:
            return False
        return True

    @contextlib.contextmanager
    def _locked(self, path: Path, mode: int) -> Iterator[None]:
        """flock, because it can be shared and the kernel frees it when its holder is killed."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            file = path.open("ab")
        except OSError as error:
            raise HarnessError(
                f"The store cannot be written: {error}. Set TFREPRO_HOME to another folder."
            ) from error
        with file:
            # A thread that waited in the kernel for another run's build could not be cancelled.
            while not self.cancelled.is_set():
                try:
                    fcntl.flock(file, mode | fcntl.LOCK_NB)
                except BlockingIOError:
                    if mode & fcntl.LOCK_NB:
                        raise
                    self.cancelled.wait(_POLL_SECONDS)
                else:
                    yield
                    return
            raise HarnessError("The run was cancelled.")


def disk_usage(*folders: Path) -> int:
    """Bytes on disk, counting a file with several links once."""
    sizes = {stat.st_ino: stat.st_blocks * 512 for top in folders for _, stat in _walk(str(top))}
    return sum(sizes.values())


def _inventory(folder: Path) -> str:
    start = len(str(folder))
    files = _walk(str(folder), _NOT_INVENTORIED)
    return digest(sorted((path[start:], stat.st_size) for path, stat in files))


def _walk(folder: str, pruned: set[str] | None = None) -> Iterator[tuple[str, os.stat_result]]:
    # Another run may be building or evicting here.
    with contextlib.suppress(FileNotFoundError), os.scandir(folder) as children:
        for child in children:
            if not child.is_dir(follow_symlinks=False):
                yield child.path, child.stat(follow_symlinks=False)
            elif child.name not in (pruned or ()):
                yield from _walk(child.path, pruned)


def _last_use(entry: Entry) -> float:
    try:
        return entry.receipt.stat().st_mtime
    except FileNotFoundError:
        return 0


def _remove(entry: Entry) -> None:
    entry.receipt.unlink(missing_ok=True)
    shutil.rmtree(entry.path, ignore_errors=True)
    entry.beside(".damaged").unlink(missing_ok=True)
