"""Starting a script's processes: one, a cluster with TF_CONFIG, or a launcher's."""

from __future__ import annotations

import json
import os
import socket
import sys
import traceback
from typing import Any

from . import isolation, script

_BOOT = os.path.join(os.path.dirname(__file__), "boot.py")


class Cluster:
    """The environment of each process, and ports that stay reserved while this object lives."""

    def __init__(self, workers: dict[str, int]) -> None:
        self._reserved: list[socket.socket] = []
        addresses = {
            role: [self._reserve() for _ in range(count)] for role, count in workers.items()
        }
        tasks = [(role, index) for role, count in workers.items() for index in range(count)]
        # Servers run until they are stopped, so the cell is over when the others are.
        awaited = set(workers)
        if "ps" in workers:
            awaited = {"chief"} if "chief" in workers else {"worker"}
        self.processes: list[tuple[dict[str, str], bool]] = [
            (
                {"TF_CONFIG": json.dumps({"cluster": addresses, "task": _task(role, index)})},
                role in awaited,
            )
            for role, index in tasks
        ] or [({}, True)]

    def _reserve(self) -> str:
        # Bound but not listening: gRPC can still bind it, and no other cell is given it.
        handle = socket.socket()
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
        handle.bind(("127.0.0.1", 0))
        self._reserved.append(handle)
        return f"localhost:{handle.getsockname()[1]}"


def _task(role: str, index: int) -> dict[str, object]:
    return {"type": role, "index": index}


def start(job: dict[str, Any], env: dict[str, str], stdout: int, stderr: int) -> int:
    pid = os.fork()
    if pid:
        return pid
    try:
        os.dup2(stdout, 1)
        os.dup2(stderr, 2)
        os.closerange(3, 1024)
        os.setsid()
        if job["sandboxed"]:
            isolation.drop_capabilities()
        os.environ.update(env, TMPDIR=job["scratch"], HOME=os.path.join(job["scratch"], "home"))
        if job["warm"]:
            script.run_forked(job)
        os.environ[script.JOB_VARIABLE] = json.dumps(job)
        command = [*job["launcher"], sys.executable, _BOOT, "script"]
        os.execvp(command[0], command)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(127)
