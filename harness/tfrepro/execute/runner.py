"""Running one cell: its attempts and steps, each in a fresh process or a fork of a warm one."""

import contextlib
import io
import tarfile
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

from tfrepro.cases.model import LEGACY_KERAS, MEMORY_LIMIT, Device
from tfrepro.envs.environments import Environment, Environments, check_intact
from tfrepro.envs.lock import Request
from tfrepro.errors import HarnessError, UnavailableError
from tfrepro.execute.accelerators.accelerator import Accelerator, Job
from tfrepro.execute.accelerators.fit import circumstances, placement
from tfrepro.execute.answers import PROCESS_LIMIT, WrongReleaseError, anonymous, observation_of
from tfrepro.execute.bytecode import Compiler
from tfrepro.execute.forkable import is_forkable
from tfrepro.execute.sandbox import NO_ACCESS, Access, Sandbox
from tfrepro.execute.server import Server
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.judge.verdicts import shows_symptom
from tfrepro.matrix.cell import Cell, Runtime, gpus_named
from tfrepro.sizes import GB

SCRATCH_LIMIT = 1 * GB

_PLAIN_JOB = {
    "device": "cpu",
    "devices": 1,
    "kernels": "",
    "kernel_room": 0,
    "names_gpus": False,
    "workers": {},
    "launcher": [],
    "spare_collector": False,
    "hand_over": False,
    "timeout": 60,
    "log": [],
    "growth": 0,
    "memory_limit": MEMORY_LIMIT,
    "scratch_limit": SCRATCH_LIMIT,
    "process_limit": PROCESS_LIMIT,
}

WarmServers = Mapping[Runtime, Server]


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


@dataclass(frozen=True)
class _Ended:
    """One step."""

    observation: Observation
    answer: Mapping[str, Any]
    folder: bytes
    warm: bool


class Runner:
    """Safe to share between threads. Close it when done."""

    def __init__(self, environments: Environments, sandbox: Sandbox) -> None:
        self.environments = environments
        self.sandbox = sandbox
        self.compiler = Compiler()
        self._servers: set[Server] = set()
        self._stopped = threading.Event()
        self._guard = threading.Lock()
        self._once: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)
        self._written: dict[object, _Ended] = {}
        self._troubles: dict[object, str] = {}

    def run(self, cell: Cell, warm: WarmServers | None = None) -> Execution:
        """Never raises for a failure of the harness: that is a record of an error."""
        started = time.monotonic()
        try:
            attempts = [self._attempt(cell, warm or {}) for _ in range(cell.row.check.repeat)]
        except (HarnessError, OSError) as error:
            return self.failure(cell, error)
        endings = [steps[-1] for steps in attempts]
        symptom = cell.row.symptom
        matching = [each for each in endings if shows_symptom(symptom, each.observation)]
        failing = [each for each in endings if each.observation.kind is not Kind.OK]
        shown = (matching or failing or endings)[0].answer
        record = self._record(
            cell,
            observations=_counted([ending.observation for ending in endings]),
            **circumstances(cell),
            caught=len(attempts) > 1 and bool(matching),
        )
        return Execution(
            record,
            shown["stdout"],
            shown["stderr"],
            seconds=time.monotonic() - started,
            cpu_seconds=sum(step.answer["cpu_seconds"] for steps in attempts for step in steps),
            warm=any(step.warm for steps in attempts for step in steps),
            idle=all(ending.answer.get("idle", True) for ending in endings),
        )

    def failure(self, cell: Cell, error: Exception) -> Execution:
        if isinstance(error, UnavailableError):
            return Execution(self._record(cell, skipped=str(error)))
        reason = anonymous(str(error), self.environments.store.root)
        return Execution(self._record(cell, error=reason or "failed"), trouble=str(error))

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
                if self._stopped.is_set():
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

    def probe(
        self, request: Request, script: bytes, job: Job, access: Access
    ) -> tuple[Observation, str]:
        """Run a script of the harness's own in a fresh process: how it ended, and its output."""
        job = {**_PLAIN_JOB, **job, "script": "probe.py"}
        with self.serve(Runtime(request, ()), warm=False, access=access) as server:
            answer, _ = _submit(server, job, _archive({"probe.py": script}))
            self._require_intact(server.environment)
            return observation_of(answer, job, server.environment), answer["stdout"]

    def stop(self) -> None:
        """End all that is running. Any thread may call this."""
        with self._guard:
            self._stopped.set()
            for server in self._servers:
                server.stop()

    def close(self) -> None:
        if not self._stopped.is_set():
            self.compiler.wait()
        self.compiler.close()

    def _attempt(self, cell: Cell, warm: WarmServers) -> list[_Ended]:
        steps = cell.row.steps
        folder = _archive(cell.row.files)
        ended: list[_Ended] = []
        for number, step in enumerate(steps):
            if cell.row.check.repeat == 1 and all(each.tf for each in steps[: number + 1]):
                # A writer on its own release writes the same for every reader.
                key = cell.row, cell.device, number
                with self._once[key]:
                    done = self._written.get(key) or self._step(cell, number, folder, {})
                    if done.observation.kind is not Kind.TIMEOUT:
                        self._written[key] = done
            else:
                done = self._step(cell, number, folder, warm)
            if done.observation.kind is not Kind.OK and number < len(steps) - 1:
                early = replace(done.observation, step=step.script)
                return [*ended, replace(done, observation=early)]
            ended.append(done)
            folder = done.folder
        return ended

    def _step(self, cell: Cell, number: int, folder: bytes, warm: WarmServers) -> _Ended:
        runtime, job = cell.runtimes[number], _job(cell, number)
        if cell.device is not Device.CPU:
            return self._step_on_accelerator(cell, runtime, job, folder)
        if (server := warm.get(runtime)) and is_forkable(cell.row, number):
            # A warm server's trouble costs no cell.
            with contextlib.suppress(HarnessError):
                return self._observe(server, job, folder)
        with self.serve(runtime, warm=False) as server:
            return self._observe(server, job, folder)

    def _step_on_accelerator(self, cell: Cell, runtime: Runtime, job: Job, folder: bytes) -> _Ended:
        """Always fresh: neither CUDA nor libtpu survives a fork."""
        if cell.device is Device.TPU and self.sandbox.program is None:
            why = "only a sandbox keeps libtpu from the cloud's metadata address"
            raise HarnessError(f"TPU cells cannot run: {why}. {self.sandbox.why_not}")
        accelerator = Accelerator(cell.device, self.environments, self.probe, self._stopped)
        where = placement(cell)
        with self.environments.use(runtime.request) as environment:
            with self._once_for(("proven", environment.base)) as is_first:
                if is_first:
                    accelerator.prove(environment)
            with (
                accelerator.lend(environment, where, job) as (job, access),
                self.serve(runtime, warm=False, access=access) as server,
            ):
                ended = self._observe(server, job, folder)
        if where.simulated and any("nccl" in e.message.lower() for e in ended.observation.chain):
            raise UnavailableError("NCCL needs GPUs and cannot be simulated")
        return ended

    def _observe(self, server: Server, job: Mapping[str, Any], folder: bytes) -> _Ended:
        environment = server.environment
        answer, left = _submit(server, job, folder)
        self._require_intact(environment)
        if answer.get("import_failed"):
            self._require_importable(environment)
        self.compiler.compile(environment, answer.get("uncompiled", ()))
        return _Ended(observation_of(answer, job, environment), answer, left, server.warm)

    def _require_intact(self, environment: Environment) -> None:
        with self._once_for(("intact", environment.entries)) as is_first:
            if is_first:
                check_intact(environment)

    def _require_importable(self, environment: Environment) -> None:
        """A failed import is the script's doing only if a bare one works."""
        with self._once_for(("importable", environment.base)) as is_first:
            if not is_first:
                return
            request = environment.request.base
            try:
                observation, _ = self.probe(request, b"import tensorflow\n", {}, NO_ACCESS)
            except WrongReleaseError:
                environment.base.condemn()
                raise
            if observation.kind is not Kind.OK:
                environment.base.condemn()
                raise HarnessError(f"{request} cannot be imported: {observation.summary}")

    @contextlib.contextmanager
    def _once_for(self, key: object) -> Iterator[bool]:
        """True for the first caller. Later ones get False, or the first one's error."""
        with self._once[key]:
            if trouble := self._troubles.get(key):
                raise HarnessError(trouble)
            try:
                yield key not in self._troubles
            except HarnessError as error:
                self._troubles[key] = str(error)
                raise
            self._troubles[key] = ""

    def _record(self, cell: Cell, **outcome: Any) -> Record:
        shelf = self.environments.shelf
        request = cell.runtimes[-1].request
        versions: dict[str, Any] = {}
        if base := shelf.find(request.base):
            extras = shelf.find(request) or base
            packages = base.versions | extras.versions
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


def _job(cell: Cell, number: int) -> dict[str, Any]:
    row = cell.row
    step, is_last = row.steps[number], number == len(row.steps) - 1
    return {
        **_PLAIN_JOB,
        "script": step.script,
        "devices": cell.devices,
        "names_gpus": gpus_named(row) > 0,
        "workers": step.workers,
        "launcher": step.launcher,
        "spare_collector": is_forkable(row, number),
        "hand_over": not is_last,
        "timeout": row.check.timeout,
        "log": row.symptom.log if is_last else [],
        "growth": row.symptom.memory if is_last else 0,
    }


def _submit(server: Server, job: Mapping[str, Any], folder: bytes) -> tuple[dict[str, Any], bytes]:
    """The answer, and the folder as the script left it."""
    with tempfile.TemporaryFile() as file:
        file.write(folder)
        file.flush()
        answer = server.run({**job, "tensorflow": server.environment.tensorflow}, file)
        file.seek(0)
        return answer, file.read() if job["hand_over"] else b""


def _archive(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def _counted(observations: list[Observation]) -> tuple[Observation, ...]:
    """Attempts are the same only if no symptom could tell them apart."""
    keys = [(each.signature, each.message, each.causes) for each in observations]
    counts = Counter(keys)
    first = dict(zip(reversed(keys), reversed(observations), strict=True))
    return tuple(replace(first[key], count=count) for key, count in counts.items())
