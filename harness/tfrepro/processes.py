"""The one way to run an installer or a probe: quiet on success, and never outliving us."""

import contextlib
import ctypes
import logging
import os
import shlex
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path

from tfrepro.errors import HarnessError

log = logging.getLogger("tfrepro")

_PR_SET_PDEATHSIG = 1
_running: set[subprocess.Popen[str]] = set()
_running_lock = threading.Lock()


class CommandError(HarnessError):
    def __init__(self, doing: str, status: int, output: str) -> None:
        tail = "\n".join(output.strip().splitlines()[-12:])
        super().__init__(f"{doing} failed: {tail or f'exit status {status}'}")
        self.status = status
        self.output = output


def run_command(
    doing: str,
    command: Sequence[str | Path],
    *,
    env: Mapping[str, str] | None = None,
    cwd: Path | None = None,
    stdin: str = "",
) -> str:
    """The command's standard output. Raises CommandError, which starts with `doing`."""
    log.debug("%s: %s", doing, shlex.join(map(str, command)))
    prctl = ctypes.CDLL(None).prctl
    try:
        process = subprocess.Popen(
            command,
            env=env,
            cwd=cwd,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,
            # An installer that outlived a killed run would write into the next run's build.
            preexec_fn=lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
        )
    except OSError as error:
        raise HarnessError(f"{doing} failed: {command[0]}: {error.strerror}") from error
    with _running_lock:
        _running.add(process)
    try:
        stdout, stderr = process.communicate(stdin)
    finally:
        with _running_lock:
            _running.discard(process)
        kill_group(process.pid)
        process.wait()
    if process.returncode:
        raise CommandError(doing, process.returncode, stderr or stdout)
    return stdout


def kill_commands() -> None:
    """End every command that is running, in any thread."""
    with _running_lock:
        for process in _running:
            kill_group(process.pid)


def kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(leader, signal.SIGKILL)
