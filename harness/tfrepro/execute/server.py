"""The host's end of a guest server."""

import contextlib
import json
import os
import socket
import subprocess
import tempfile
import threading
from collections.abc import Mapping
from typing import IO, Any, Self

from tfrepro.envs.environments import Environment
from tfrepro.envs.lock import Build
from tfrepro.errors import HarnessError
from tfrepro.execute.jobs import Job
from tfrepro.execute.sandbox import GUEST, NO_ACCESS, Access, Sandbox, visible_paths
from tfrepro.guest import messages
from tfrepro.processes import kill_group

# Well past the guest's own limits: these end only a guest that has stopped answering.
_START_LIMIT_SECONDS = 600
_ANSWER_SLACK_SECONDS = 900


class Server:
    """A sandbox that runs jobs. A warm one imports TensorFlow first, and forks for each."""

    def __init__(
        self,
        environment: Environment,
        env: Mapping[str, str],
        sandbox: Sandbox,
        *,
        warm: bool,
        access: Access = NO_ACCESS,
    ) -> None:
        self.environment = environment
        self.warm = warm
        self.uncompiled: list[str] = []
        self._sandboxed = sandbox.program is not None
        self._channels: set[socket.socket] = set()
        self._guard = threading.Lock()
        visible = visible_paths(environment)
        settings = {
            "warm": warm,
            "sandboxed": self._sandboxed,
            "mounted": list(map(str, [*visible, *access.visible, *access.writable])),
            "device_files": list(map(str, access.devices)),
            "names_threads": access.names_threads,
        }
        with contextlib.ExitStack() as resources:
            self._log = resources.enter_context(tempfile.TemporaryFile())
            self._control, theirs = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
            resources.enter_context(self._control)
            scratch = resources.enter_context(self._scratch())
            command = [environment.python, GUEST / "boot.py", "server", str(theirs.fileno())]
            with theirs:
                self._process = subprocess.Popen(
                    sandbox.wrap([*map(str, command), json.dumps(settings)], visible, access),
                    env=_variables(environment, scratch, access, env),
                    cwd="/",
                    stdin=subprocess.DEVNULL,
                    stdout=self._log,
                    stderr=self._log,
                    pass_fds=[theirs.fileno()],
                    start_new_session=True,
                )
            self._resources = resources.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._process.wait()
        self._resources.close()

    def wait_until_ready(self) -> None:
        self._control.settimeout(_START_LIMIT_SECONDS)
        with contextlib.suppress(OSError):
            while message := messages.receive(self._control)[0]:
                if "ready" in message:
                    return
                self.uncompiled += message["uncompiled"]
        self._log.seek(0)
        last_words = self._log.read().decode(errors="replace").strip().rpartition("\n")[2]
        raise HarnessError(f"{self.environment.request} did not start: {last_words}")

    def run(self, job: Job, folder: bytes) -> tuple[dict[str, Any], bytes]:
        """The supervisor's answer, and the working folder as a step hands it to the next."""
        with tempfile.TemporaryFile() as file:
            file.write(folder)
            file.flush()
            answer = self._ask({**job, "tensorflow": self.environment.tensorflow}, file)
            file.seek(0)
            return answer, file.read() if job["hand_over"] else b""

    def _ask(self, job: Job, folder: IO[bytes]) -> dict[str, Any]:
        ours, theirs = socket.socketpair()
        ours.settimeout(job["timeout"] * 8 + _ANSWER_SLACK_SECONDS)
        with self._guard:
            self._channels.add(ours)
        line = b""
        with self._scratch() as scratch, ours, contextlib.suppress(OSError):
            try:
                with theirs:
                    messages.send(self._control, {}, [theirs.fileno(), folder.fileno()])
                ours.sendall(json.dumps({**job, "scratch": scratch}).encode() + b"\n")
                with ours.makefile("rb") as reader:
                    line = reader.readline()
            finally:
                with self._guard:
                    self._channels.discard(ours)
        if not line.endswith(b"\n"):
            raise HarnessError("The cell's supervisor was killed from outside.")
        return {**json.loads(line), "scratch": scratch}

    def stop(self) -> None:
        """End it and its jobs. Any thread may call this."""
        with self._guard:
            for channel in (self._control, *self._channels):
                # Without a sandbox, this is what makes each supervisor end its script.
                with contextlib.suppress(OSError):
                    channel.shutdown(socket.SHUT_WR)
        if self._sandboxed and self._process.returncode is None:
            # Killed alone in its first moments, bubblewrap leaves a child that waits for ever.
            kill_group(self._process.pid)
        self._process.kill()

    def _scratch(self) -> contextlib.AbstractContextManager[str]:
        if self._sandboxed:
            return contextlib.nullcontext("/tmp")
        return tempfile.TemporaryDirectory(prefix="tfrepro-", ignore_cleanup_errors=True)


def _variables(
    environment: Environment, scratch: str, access: Access, own: Mapping[str, str]
) -> dict[str, str]:
    """All that a guest gets: nothing comes from the user's environment."""
    programs = [*(entry.path / "bin" for entry in environment.entries), *access.programs]
    variables = {
        "PATH": os.pathsep.join([*map(str, programs), "/usr/bin", "/bin"]),
        "HOME": f"{scratch}/home",
        "TMPDIR": scratch,
        "LANG": "C.UTF-8",
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "CUDA_VISIBLE_DEVICES": "-1",
        # TensorFlow would otherwise ask a cloud's metadata address for credentials.
        "NO_GCE_CHECK": "true",
    }
    if environment.layers:
        variables["PYTHONPATH"] = os.pathsep.join(str(entry.path) for entry in environment.layers)
    if environment.request.build is Build.TPU and not access.variables:
        variables["TPU_LOAD_LIBRARY"] = "0"
    variables |= access.variables | dict(own)
    # A case's own flags add to those without which XLA finds no CUDA.
    if "XLA_FLAGS" in own and "XLA_FLAGS" in access.variables:
        variables["XLA_FLAGS"] = f"{access.variables['XLA_FLAGS']} {own['XLA_FLAGS']}"
    return variables
