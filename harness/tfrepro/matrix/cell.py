"""A cell: one row on one release and device, and all that its result depends on."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache

from tfrepro.cases.case import Row
from tfrepro.cases.expectations import entries_for
from tfrepro.cases.model import DEFAULT_KERAS, LEGACY_KERAS, Step
from tfrepro.devices import Device
from tfrepro.envs.lock import Build, Package, Request
from tfrepro.envs.shelf import LockShelf
from tfrepro.envs.tpu import tpu_builds
from tfrepro.files import digest
from tfrepro.judge.verdicts import Expectation, Verdict
from tfrepro.releases import FIRST_WITH_KERAS_3, NIGHTLY, Release, dotted
from tfrepro.results.folder import Column

# A device name at the end of a string, or before a placeholder: "/gpu:1", "GPU:%d", f"GPU:{i}".
_GPU_NAME = re.compile(rb"""(?i)["'/:]gpu:(?:([0-9]{1,2})["']|%[ds]|\{|["'] ?\+)""")
_TPU_NAME = re.compile(rb"TPUClusterResolver|TPUStrategy|initialize_tpu_system")
_MAX_DEVICES = 16


@dataclass(frozen=True)
class Runtime:
    """An environment with its variables. Steps that share one can share an import."""

    request: Request
    env: tuple[tuple[str, str], ...]


@dataclass(frozen=True, slots=True)
class Cell:
    row: Row
    release: Release
    device: Device = Device.CPU

    @property
    def column(self) -> Column:
        return Column(self.release, self.device)

    @property
    def runtimes(self) -> tuple[Runtime, ...]:
        """One for each step."""
        only_kernels = self.device is Device.CPU and self.row.check.cuda_build
        build = Build.CUDA if only_kernels else Build(self.device.value)
        writer = self.row.writer
        return tuple(
            _runtime(writer if writer and own_release else self.release, build, *needs)
            for own_release, needs in _needs(self.row)
        )

    @property
    def devices(self) -> int:
        """As many as the check asks for, or as its scripts name."""
        return max(self.row.check.devices or 1, gpus_named(self.row))

    @property
    def simulated(self) -> bool:
        """On CPUs. Whether a GPU is split depends on the machine, and only the record tells."""
        return self.device is Device.CPU and (self.devices > 1 or gpus_named(self.row) > 0)

    @property
    def skip_reason(self) -> str:
        """Why the case itself rules this cell out, or nothing."""
        check, release = self.row.check, self.release
        requires = check.requires
        if requires.device and self.device not in requires.device:
            return f"needs a {' or '.join(device.upper() for device in requires.device)}"
        if requires.physical and self.simulated:
            return f"needs {self.devices} physical devices"
        if requires.tf and not requires.tf.covers(release):
            return requires.reason or f"needs TensorFlow {requires.tf}"
        if release.minor < FIRST_WITH_KERAS_3:
            if _names_keras_3(self.row):
                return "Keras 3 needs TensorFlow 2.16 or later"
            if self.row.keras == LEGACY_KERAS and DEFAULT_KERAS in check.keras:
                return "before 2.16 the default Keras is the legacy one"
        return "" if self.device is Device.CPU else self._not_for_this_accelerator

    @property
    def _not_for_this_accelerator(self) -> str:
        row = self.row
        if row.symptom.memory:
            return "the accelerator's own libraries would count as growth of memory"
        if self.device is Device.GPU:
            chooses = any("CUDA_VISIBLE_DEVICES" in step.env for step in row.steps)
            return "the check sets CUDA_VISIBLE_DEVICES" if chooses else ""
        if self.release.name not in tpu_builds():
            return "this release has no TPU build"
        if row.check.cuda_build or not _names_a_tpu(row):
            return "the script does not use a TPU"
        if any(step.workers or step.launcher for step in row.steps):
            return "a TPU serves one process at a time"
        return ""

    @property
    def expectation(self) -> Expectation:
        entries = entries_for(self.row.check.expect, self.release, self.device, self.row.variant)
        for verdict, where in entries:
            return Expectation(Verdict(verdict), where)
        return _PASS

    @property
    def controls(self) -> list["Cell"]:
        """Those that can run here."""
        cells = (Cell(row, self.release, self.device) for row in self.row.controls)
        return [cell for cell in cells if not cell.skip_reason]

    def fingerprint(self, shelf: LockShelf) -> str:
        """Of its files, settings, locks and device. Empty while a lock is not known."""
        parts = [_row_digest(self.row), self.device.value]
        for runtime in self.runtimes:
            request = runtime.request
            for each in (request.base, request) if request.packages else (request,):
                if (lock := shelf.find(each)) is None:
                    return ""
                parts.append(lock.digest)
        return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]

    def __str__(self) -> str:
        device = "" if self.device is Device.CPU else f" ({self.device})"
        return f"{self.row.key} on {self.release}{device}"


_PASS = Expectation()
_Needs = tuple[str, tuple[Package, ...], tuple[tuple[str, str], ...]]


@cache
def gpus_named(row: Row) -> int:
    """How many GPUs the row's scripts name."""
    code = (data for name, data in row.case.files[row.name].items() if name.endswith(".py"))
    lines = (line for data in code for line in data.splitlines() if b"gpu:" in line.lower())
    live = (line for line in lines if not line.lstrip().startswith(b"#"))
    indexes = [int(index or 0) for line in live for index in _GPU_NAME.findall(line)]
    return min(max(indexes, default=-1) + 1, _MAX_DEVICES)


@cache
def _names_keras_3(row: Row) -> bool:
    """For a step on the column's release."""
    return any(not s.tf and s.keras not in (DEFAULT_KERAS, LEGACY_KERAS) for s in row.steps)


@cache
def _names_a_tpu(row: Row) -> bool:
    return any(_TPU_NAME.search(data) for name, data in row.files.items() if name.endswith(".py"))


@cache
def _needs(row: Row) -> list[tuple[bool, _Needs]]:
    return [
        (step.tf is not None, (step.keras, _packages(step), tuple(sorted(step.env.items()))))
        for step in row.steps
    ]


def _packages(step: Step) -> tuple[Package, ...]:
    return tuple(
        Package(each.name, each.compile, each.build_with, tuple(sorted(each.build_env.items())))
        for each in step.packages
    )


@cache
def _runtime(
    release: Release,
    build: Build,
    keras: str,
    packages: tuple[Package, ...],
    env: tuple[tuple[str, str], ...],
) -> Runtime:
    if release.minor >= FIRST_WITH_KERAS_3 and keras == LEGACY_KERAS:
        matching = f"tf-keras=={dotted(release.minor)}.*"
        packages += (Package("tf-keras-nightly" if release.name == NIGHTLY else matching),)
        env += (("TF_USE_LEGACY_KERAS", "1"),)
    elif release.minor >= FIRST_WITH_KERAS_3 and keras != DEFAULT_KERAS:
        packages += (Package(f"keras=={keras}"),)
    return Runtime(Request(release, build, tuple(sorted(packages, key=lambda p: p.name))), env)


@cache
def _row_digest(row: Row) -> str:
    """Stored fingerprints rest on this: a new setting joins it only where a case uses it."""
    check = row.check
    steps = [
        [step.script, step.keras, step.env, step.workers, step.launcher]
        + [[p.requirement, p.from_source, p.build_with, p.build_env] for p in _packages(step)]
        for step in row.steps
    ]
    files = {name: hashlib.sha256(data).hexdigest() for name, data in row.files.items()}
    settings = [check.devices, float(check.timeout), check.repeat, check.cuda_build]
    # These two are looked for while the script runs; other symptoms are matched on reading.
    return digest(steps, files, settings, row.symptom.log, row.symptom.memory)
