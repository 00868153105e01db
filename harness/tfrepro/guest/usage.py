"""What a cell's processes use, read from /proc."""

from __future__ import annotations

import contextlib
import os
from collections import defaultdict

_GONE = (OSError, IndexError, ValueError)


def _read(path: str) -> bytes:
    with open(path, "rb", buffering=0) as file:
        return file.read()


def descendants(sandboxed: bool) -> list[int]:
    own = os.getpid()
    pids = [int(name) for name in os.listdir("/proc") if name.isdigit() and int(name) != own]
    if sandboxed:
        return pids
    children = defaultdict(list)
    for pid in pids:
        with contextlib.suppress(*_GONE):
            children[int(_read(f"/proc/{pid}/stat").rpartition(b")")[2].split()[1])].append(pid)
    found = list(children[own])
    for pid in found:
        found.extend(children[pid])
    return found


def resident_bytes(pids: list[int], precise: bool = False) -> int:
    """Memory that no file backs. `precise` is slow, and counts what forks share only once."""
    total = 0
    name, fields = ("smaps_rollup", b"Pss_") if precise else ("status", b"Rss")
    wanted = (fields + b"Anon:", fields + b"Shmem:")
    for pid in pids:
        with contextlib.suppress(*_GONE):
            lines = _read(f"/proc/{pid}/{name}").splitlines()
            total += sum(int(line.split()[1]) for line in lines if line.startswith(wanted))
    return total * 1024


class Scheduling:
    """How long the threads ran, and how long they were kept from a core."""

    def __init__(self) -> None:
        self._last: dict[str, tuple[int, int]] = {}

    def since_last(self, pids: list[int]) -> tuple[float, float]:
        """Seconds run by all threads, and the longest that one of them waited to run."""
        ran = waited = 0
        for pid in pids:
            with contextlib.suppress(*_GONE):
                for thread in os.listdir(f"/proc/{pid}/task"):
                    run, wait, _ = map(int, _read(f"/proc/{pid}/task/{thread}/schedstat").split())
                    last_run, last_wait = self._last.get(thread, (0, 0))
                    self._last[thread] = run, wait
                    ran += run - last_run
                    waited = max(waited, wait - last_wait)
        return ran / 1e9, waited / 1e9
