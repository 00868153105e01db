"""One cell on a chip at a time, whichever run, store or user it belongs to."""

import contextlib
import fcntl
import os
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfrepro.devices import Chip
from tfrepro.errors import HarnessError

# Not TMPDIR, which differs between the jobs of one machine.
LOCK_FOLDER = Path("/tmp")

_POLL_SECONDS = 0.05


@contextlib.contextmanager
def lease(chips: Sequence[Chip], count: int, cancelled: threading.Event) -> Iterator[list[Chip]]:
    """Wait until `count` of the chips are free, and hold them."""
    ids = [chip.id for chip in chips]
    with contextlib.ExitStack() as held:
        # Only the head of the queues collects, or two could each wait for the other's half.
        with contextlib.ExitStack() as queues:
            for each in sorted(ids):
                _collect([f"{each}-queue"], 1, queues, cancelled)
            taken = _collect(ids, count, held, cancelled)
        yield [chip for chip in chips if chip.id in taken]


def _collect(
    names: Sequence[str], count: int, held: contextlib.ExitStack, cancelled: threading.Event
) -> set[str]:
    taken: set[str] = set()
    while not cancelled.is_set():
        for name in names:
            if name not in taken and _try_lock(name, held):
                taken.add(name)
            if len(taken) == count:
                return taken
        cancelled.wait(_POLL_SECONDS)
    raise HarnessError("The run was cancelled.")


def _try_lock(name: str, held: contextlib.ExitStack) -> bool:
    """flock, because the kernel frees it when its holder is killed."""
    path = LOCK_FOLDER / f"tfrepro-{name.replace('/', '-')}.lock"
    # In /tmp, another user's file can be opened only for reading, and only without O_CREAT.
    with contextlib.suppress(FileExistsError):
        path.touch(exist_ok=False)
        path.chmod(0o444)
    handle = os.open(path, os.O_RDONLY | os.O_NOFOLLOW)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(handle)
        return False
    held.callback(os.close, handle)
    return True
