"""The guest servers of a run. What one says is believed only if its environment is sound."""

import contextlib
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from tfrepro.envs.environments import Environment, Environments, check_intact
from tfrepro.envs.lock import Request
from tfrepro.errors import HarnessError
from tfrepro.execute.answers import WrongReleaseError, observation_of
from tfrepro.execute.compiler import Compiler
from tfrepro.execute.jobs import PLAIN_JOB, Job, packed
from tfrepro.execute.once import Once
from tfrepro.execute.sandbox import NO_ACCESS, Access, Sandbox
from tfrepro.execute.server import Server
from tfrepro.judge.observation import Kind, Observation
from tfrepro.matrix.cell import Runtime


@dataclass(frozen=True)
class Ending:
    """Of one job."""

    observation: Observation
    answer: Mapping[str, Any]
    folder: bytes
    warm: bool


class Guests:
    """Safe to share between threads. Close it when done."""

    def __init__(self, environments: Environments, sandbox: Sandbox) -> None:
        self.environments = environments
        self.sandbox = sandbox
        self.compiler = Compiler()
        self.stopped = threading.Event()
        self._servers: set[Server] = set()
        self._guard = threading.Lock()
        self._intact = Once()
        self._importable = Once()

    @contextlib.contextmanager
    def serve(
        self, runtime: Runtime, *, warm: bool, access: Access = NO_ACCESS
    ) -> Iterator[Server]:
        """A server that is ready for jobs. Raises HarnessError if it does not start."""
        with (
            self.environments.use(runtime.request) as environment,
            Server(
                environment, dict(runtime.env), self.sandbox, warm=warm, access=access
            ) as server,
        ):
            self.compiler.get_ahead(environment)
            with self._guard:
                self._servers.add(server)
                if self.stopped.is_set():
                    server.stop()
            try:
                try:
                    server.wait_until_ready()
                except HarnessError:
                    self._require_intact(environment)
                    raise
                self.compiler.compile(environment, server.uncompiled)
                yield server
            finally:
                with self._guard:
                    self._servers.discard(server)

    def observe(self, server: Server, job: Job, folder: bytes) -> Ending:
        environment = server.environment
        answer, left = server.run(job, folder)
        self._require_intact(environment)
        if answer.get("import_failed"):
            # That is the script's doing only if a bare import works.
            self._importable.require(environment.base, lambda: self._try_import(environment))
        self.compiler.compile(environment, answer.get("uncompiled", ()))
        return Ending(observation_of(answer, job, environment), answer, left, server.warm)

    def probe(
        self, request: Request, script: bytes, job: Job, access: Access
    ) -> tuple[Observation, str]:
        """Run a script of the harness's own in a fresh process: how it ended, and its output."""
        job = {**PLAIN_JOB, **job, "script": "probe.py"}
        with self.serve(Runtime(request, ()), warm=False, access=access) as server:
            answer, _ = server.run(job, packed({"probe.py": script}))
            self._require_intact(server.environment)
            return observation_of(answer, job, server.environment), answer["stdout"]

    def stop(self) -> None:
        """End all that is running. Any thread may call this."""
        with self._guard:
            self.stopped.set()
            for server in self._servers:
                server.stop()

    def close(self) -> None:
        if not self.stopped.is_set():
            self.compiler.wait()
        self.compiler.close()

    def _require_intact(self, environment: Environment) -> None:
        self._intact.require(environment.entries, lambda: check_intact(environment))

    def _try_import(self, environment: Environment) -> None:
        request = environment.request.base
        try:
            observation, _ = self.probe(request, b"import tensorflow\n", {}, NO_ACCESS)
        except WrongReleaseError:
            environment.base.condemn()
            raise
        if observation.kind is not Kind.OK:
            environment.base.condemn()
            raise HarnessError(f"{request} cannot be imported: {observation.summary}")
