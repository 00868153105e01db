"""Running one cell: its attempts and steps, each in a fresh process or a fork of a warm one."""

import contextlib
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace

from tfrepro.devices import Device
from tfrepro.errors import HarnessError, UnavailableError
from tfrepro.execute.accelerators.accelerator import Accelerator
from tfrepro.execute.accelerators.fit import circumstances, placement
from tfrepro.execute.execution import Execution, failed_execution, new_record
from tfrepro.execute.forkable import is_forkable
from tfrepro.execute.guests import Ending, Guests
from tfrepro.execute.jobs import Job, packed, step_job
from tfrepro.execute.once import Once
from tfrepro.execute.server import Server
from tfrepro.judge.observation import Kind, Observation
from tfrepro.judge.verdicts import shows_symptom
from tfrepro.matrix.cell import Cell, Runtime

WarmServers = Mapping[Runtime, Server]


class Runner:
    """Safe to share between threads."""

    def __init__(self, guests: Guests) -> None:
        self.guests = guests
        self._proven = Once()
        self._writing: defaultdict[object, threading.Lock] = defaultdict(threading.Lock)
        self._written: dict[object, Ending] = {}

    def run(self, cell: Cell, warm: WarmServers | None = None) -> Execution:
        """Never raises for a failure of the harness: that is a record of an error."""
        started = time.monotonic()
        try:
            attempts = [self._attempt(cell, warm or {}) for _ in range(cell.row.check.repeat)]
        except (HarnessError, OSError) as error:
            return failed_execution(cell, error, self.guests.environments)
        endings = [steps[-1] for steps in attempts]
        symptom = cell.row.symptom
        matching = [each for each in endings if shows_symptom(symptom, each.observation)]
        failing = [each for each in endings if each.observation.kind is not Kind.OK]
        shown = (matching or failing or endings)[0].answer
        record = new_record(
            cell,
            self.guests.environments.shelf,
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
            idle={each.answer["idle"] for each in endings if "idle" in each.answer} == {True},
        )

    def _attempt(self, cell: Cell, warm: WarmServers) -> list[Ending]:
        steps = cell.row.steps
        folder = packed(cell.row.files)
        ended: list[Ending] = []
        for number, step in enumerate(steps):
            if cell.row.check.repeat == 1 and all(each.tf for each in steps[: number + 1]):
                done = self._shared_step(cell, number, folder)
            else:
                done = self._step(cell, number, folder, warm)
            if done.observation.kind is not Kind.OK and number < len(steps) - 1:
                early = replace(done.observation, step=step.script)
                return [*ended, replace(done, observation=early)]
            ended.append(done)
            folder = done.folder
        return ended

    def _shared_step(self, cell: Cell, number: int, folder: bytes) -> Ending:
        """A writer on its own release writes the same for every reader."""
        key = cell.row, cell.device, number
        with self._writing[key]:
            done = self._written.get(key) or self._step(cell, number, folder, {})
            if done.observation.kind is not Kind.TIMEOUT:
                self._written[key] = done
            return done

    def _step(self, cell: Cell, number: int, folder: bytes, warm: WarmServers) -> Ending:
        runtime, job = cell.runtimes[number], step_job(cell, number)
        if cell.device is not Device.CPU:
            return self._step_on_accelerator(cell, runtime, job, folder)
        if (server := warm.get(runtime)) and is_forkable(cell.row, number):
            # A warm server's trouble costs no cell.
            with contextlib.suppress(HarnessError):
                return self.guests.observe(server, job, folder)
        with self.guests.serve(runtime, warm=False) as server:
            return self.guests.observe(server, job, folder)

    def _step_on_accelerator(self, cell: Cell, runtime: Runtime, job: Job, folder: bytes) -> Ending:
        """Always fresh: neither CUDA nor libtpu survives a fork."""
        guests = self.guests
        if cell.device is Device.TPU and guests.sandbox.program is None:
            why = "only a sandbox keeps libtpu from the cloud's metadata address"
            raise HarnessError(f"TPU cells cannot run: {why}. {guests.sandbox.why_not}")
        accelerator = Accelerator(cell.device, guests)
        where = placement(cell)
        with guests.environments.use(runtime.request) as environment:
            self._proven.require(environment.base, lambda: accelerator.prove(environment))
            with (
                accelerator.lend(environment, where, job) as (job, access),
                guests.serve(runtime, warm=False, access=access) as server,
            ):
                ended = guests.observe(server, job, folder)
        if where.simulated and any("nccl" in e.message.lower() for e in ended.observation.chain):
            raise UnavailableError("NCCL needs GPUs and cannot be simulated")
        return ended


def _counted(observations: list[Observation]) -> tuple[Observation, ...]:
    """Attempts are the same only if no symptom could tell them apart."""
    keys = list(map(_all_that_a_symptom_reads, observations))
    counts = Counter(keys)
    first = dict(zip(reversed(keys), reversed(observations), strict=True))
    return tuple(replace(first[key], count=count) for key, count in counts.items())


def _all_that_a_symptom_reads(observation: Observation) -> tuple[object, ...]:
    statement = observation.bare_assertion
    assertion = statement and (statement, observation.is_from_a_package)
    return observation.signature, observation.message, observation.causes, assertion
