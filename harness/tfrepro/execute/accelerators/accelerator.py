"""A kind of accelerator during a run: proven for each environment, then lent to cells in turn."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from tfrepro.cases.model import MEMORY_LIMIT
from tfrepro.devices import Chip, Device, detect, free_memory
from tfrepro.envs.environments import Environment
from tfrepro.errors import HarnessError, UnavailableError
from tfrepro.execute.accelerators.access import KERNEL_CACHE_BYTES, gpu_access, tpu_access
from tfrepro.execute.accelerators.fit import Placement
from tfrepro.execute.accelerators.leases import lease
from tfrepro.execute.guests import Guests
from tfrepro.execute.jobs import Job
from tfrepro.execute.sandbox import GUEST, Access
from tfrepro.files import MIB, digest
from tfrepro.judge.observation import Kind
from tfrepro.sizes import GB, format_size

# Starting the driver and its libraries takes time and gigabytes that are not the script's doing.
_START_SECONDS = 30
_MEMORY_LIMIT = 4 * MEMORY_LIMIT
# A process's CUDA context lies outside TensorFlow's limit.
_CONTEXT_BYTES = 1 * GB
_LEAST_FOR_A_DEVICE = 256 * MIB
_PROOF_SECONDS = 600
_WARMING_SECONDS = 2 * 3600


class Accelerator:
    def __init__(self, device: Device, guests: Guests) -> None:
        self._device = device
        self._environments = guests.environments
        self._guests = guests
        self._hardware = detect(device)

    def prove(self, environment: Environment) -> None:
        """Raises HarnessError unless an operation runs on every chip, set up as for a cell."""
        everything = Placement(len(self._hardware.chips))
        job = {"timeout": _PROOF_SECONDS, "devices": everything.chips, "workers": {}}
        with self.lend(environment, everything, job) as lent:
            self._run_proof(environment, *lent)

    @contextlib.contextmanager
    def lend(
        self, environment: Environment, placement: Placement, job: Job
    ) -> Iterator[tuple[Job, Access]]:
        """Hold chips for the job, and give it what it needs to use them."""
        with contextlib.ExitStack() as held:
            is_gpu = self._device is Device.GPU
            kernels = held.enter_context(self._kernels(environment)) if is_gpu else None
            chips = held.enter_context(self._lease(placement.chips))
            job = {**job, **self._settings(job["timeout"] + _START_SECONDS, kernels)}
            if kernels is None:
                yield job, tpu_access(environment, chips)
            else:
                access = gpu_access(environment, chips)
                share = _megabytes_for_each_device(chips, placement, job)
                yield {**job, "split": share}, replace(access, visible=(*access.visible, kernels))

    @contextlib.contextmanager
    def _kernels(self, environment: Environment) -> Iterator[Path]:
        """What the driver compiles for a card that is newer than the release: up to half an hour.

        Only the proof ever writes here. A cell gets a copy.
        """
        chip, request = self._hardware.chips[0], environment.request.base

        def build(folder: Path) -> dict[str, str]:
            folder.mkdir(parents=True)
            title = f"kernels of {request} for {chip.model}"
            with self._environments.announce(f"compiling {title}"), self._lease(1) as chips:
                access = gpu_access(environment, chips)
                # Loaded lazily, only the proof's own kernels would be compiled.
                variables = {"CUDA_CACHE_PATH": str(folder), "CUDA_MODULE_LOADING": "EAGER"}
                access = replace(access, writable=(folder,), variables=access.variables | variables)
                self._run_proof(environment, self._settings(_WARMING_SECONDS, None), access)
            return {"title": title}

        name = digest(environment.base.path.name, chip.capability, self._hardware.driver)
        with self._environments.store.use("kernels", name, build, 1 * GB) as entry:
            yield entry.path

    def _lease(self, count: int) -> contextlib.AbstractContextManager[list[Chip]]:
        return lease(self._hardware.chips, count, self._guests.stopped)

    def _settings(self, timeout: float, kernels: Path | None) -> Job:
        return {
            "device": self._device.value,
            "timeout": timeout,
            "memory_limit": _MEMORY_LIMIT,
            "split": 0,
            "kernels": str(kernels or ""),
            "kernel_room": KERNEL_CACHE_BYTES if kernels else 0,
        }

    def _run_proof(self, environment: Environment, job: Job, access: Access) -> None:
        request = environment.request.base
        failed = f"{request} did not run on the {self._device.upper()}"
        script = _script(f"prove_{self._device}")
        try:
            observation, _ = self._guests.probe(request, script, job, access)
        except HarnessError as error:
            raise HarnessError(f"{failed}: {error}") from error
        if observation.kind is not Kind.OK:
            raise HarnessError(f"{failed}: {observation.summary}")


def loaded_cuda_libraries(environment: Environment, guests: Guests) -> list[str]:
    """All that TensorFlow asks for, the driver aside. Raises HarnessError if one does not load."""
    script, access = _script("load_cuda_libraries"), gpu_access(environment, [])
    job = {"timeout": _PROOF_SECONDS, "memory_limit": _MEMORY_LIMIT}
    observation, output = guests.probe(environment.request, script, job, access)
    if observation.kind is not Kind.OK:
        raise HarnessError(f"{environment.request}: {observation.summary}")
    return output.split()


def _script(function: str) -> bytes:
    return (GUEST / "probes.py").read_bytes() + f"\n{function}()\n".encode()


def _megabytes_for_each_device(chips: Sequence[Chip], placement: Placement, job: Job) -> int:
    """0 where each has a card of its own. Raises HarnessError if another program fills one."""
    free, total = free_memory(chips), chips[0].memory
    if free < total // 2:
        raise HarnessError(f"Another program holds more than half of the {chips[0].model}.")
    if not placement.simulated:
        return 0
    processes, devices = sum(job["workers"].values()) or 1, job["devices"]
    share: int = (free // processes - _CONTEXT_BYTES) // devices
    if share < _LEAST_FOR_A_DEVICE:
        needed = f"{processes * devices} logical GPUs"
        raise UnavailableError(f"{needed} do not fit on a card of {format_size(total)}")
    return share // MIB
