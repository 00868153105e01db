"""The kinds of device, and this machine's own, from the driver and the PCI bus alone."""

import contextlib
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any

PCI_DEVICES = Path("/sys/bus/pci/devices")

_GOOGLE = "0x1ae0"
# Google's network cards and disks have the same vendor id.
_TPU_MODELS = {
    "0x005e": "v4",
    "0x0062": "v5p",
    "0x0063": "v5e",
    "0x006f": "v6e",
    "0x0076": "7x",
    "0x007c": "8t",
    "0x0083": "8i",
}
_V2_OR_V3, _BY_SUBSYSTEM = "0x0027", {"0x004e": "v2", "0x004f": "v3"}


class Device(StrEnum):
    CPU = "cpu"
    GPU = "gpu"
    TPU = "tpu"


DEVICE_NAMES = tuple(device.value for device in Device)
ACCELERATORS = (Device.GPU, Device.TPU)


@dataclass(frozen=True)
class Chip:
    """One GPU, one slice of a partitioned (MIG) GPU, or one TPU chip."""

    id: str
    """A GPU's UUID, or a TPU's PCI address."""
    model: str
    memory: int = 0
    capability: tuple[int, int] = (0, 0)
    minor: int | None = None
    """The N of /dev/nvidiaN, which WSL 2 does not have."""


@dataclass(frozen=True)
class Hardware:
    """The chips that cells may use, all of one model, or why there are none."""

    chips: tuple[Chip, ...] = ()
    driver: str = ""
    reason: str = ""

    @property
    def model(self) -> str:
        return self.chips[0].model if self.chips else ""


@cache
def detect(device: str) -> Hardware:
    """`device` is gpu or tpu."""
    if sys.platform != "linux":
        return Hardware(reason=f"no {device.upper()}: cells run on Linux only")
    return {"gpu": _detect_gpus, "tpu": _detect_tpus}[device]()


def free_memory(chips: Sequence[Chip]) -> int:
    """The least that any of these GPUs has free now, in bytes."""
    with _nvml() as nvml:
        handles = (nvml.nvmlDeviceGetHandleByUUID(chip.id) for chip in chips)
        return min(int(nvml.nvmlDeviceGetMemoryInfo(handle).free) for handle in handles)


def visible_gpus(gpus: Sequence[Chip], setting: str | None) -> list[Chip]:
    """What CUDA_VISIBLE_DEVICES leaves. As in CUDA, the list ends at the first invalid entry."""
    if setting is None:
        return list(gpus)
    chosen: list[Chip] = []
    for entry in (part.strip() for part in setting.split(",")):
        named = [
            gpu
            for index, gpu in enumerate(gpus)
            if entry == str(index) or (len(entry) > len("GPU-") and gpu.id.startswith(entry))
        ]
        if len(named) != 1 or named[0] in chosen:
            break
        chosen += named
    return chosen


@contextlib.contextmanager
def _nvml() -> Iterator[Any]:
    import pynvml  # type: ignore[import-untyped]

    pynvml.nvmlInit()
    try:
        yield pynvml
    finally:
        pynvml.nvmlShutdown()


def _detect_gpus() -> Hardware:
    import pynvml

    try:
        with _nvml() as nvml:
            driver = nvml.nvmlSystemGetDriverVersion()
            gpus = [gpu for n in range(nvml.nvmlDeviceGetCount()) for gpu in _gpus_of(nvml, n)]
    except pynvml.NVMLError as error:
        return Hardware(reason=f"no GPU: NVIDIA's driver does not answer ({error})")
    if not gpus:
        return Hardware(reason="no GPU: NVIDIA's driver lists none")
    # NVML itself ignores this variable.
    if not (gpus := visible_gpus(gpus, os.environ.get("CUDA_VISIBLE_DEVICES"))):
        return Hardware(reason="no GPU: CUDA_VISIBLE_DEVICES hides all of them")
    alike = [gpu for gpu in gpus if gpu.model == gpus[0].model]
    # A process can use only one slice.
    return Hardware(tuple(alike[:1] if gpus[0].id.startswith("MIG-") else alike), driver)


def _gpus_of(nvml: Any, index: int) -> Iterator[Chip]:
    """The card, or its slices. A card that this user may not open, or that has failed, has none."""
    try:
        card = nvml.nvmlDeviceGetHandleByIndex(index)
    except (nvml.NVMLError_NoPermission, nvml.NVMLError_GpuIsLost):
        return
    minor, handles = None, [card]
    with contextlib.suppress(nvml.NVMLError_NotSupported):
        minor = nvml.nvmlDeviceGetMinorNumber(card)
    with contextlib.suppress(nvml.NVMLError_NotSupported, nvml.NVMLError_FunctionNotFound):
        if nvml.nvmlDeviceGetMigMode(card)[0]:
            handles = []
            for slot in range(nvml.nvmlDeviceGetMaxMigDeviceCount(card)):
                with contextlib.suppress(nvml.NVMLError_NotFound):
                    handles.append(nvml.nvmlDeviceGetMigDeviceHandleByIndex(card, slot))
    for handle in handles:
        yield Chip(
            nvml.nvmlDeviceGetUUID(handle),
            nvml.nvmlDeviceGetName(handle),
            nvml.nvmlDeviceGetMemoryInfo(handle).total,
            tuple(nvml.nvmlDeviceGetCudaComputeCapability(card)),
            minor,
        )


def _detect_tpus() -> Hardware:
    found = [(slot, model) for slot in sorted(PCI_DEVICES.glob("*")) if (model := _tpu_model(slot))]
    if not found:
        return Hardware(reason="no TPU on the PCI bus")
    driver = found[0][0] / "driver"
    chips = tuple(Chip(slot.name, f"TPU {model}") for slot, model in found)
    return Hardware(chips, driver.resolve().name if driver.exists() else "")


def _tpu_model(slot: Path) -> str:
    def read(name: str) -> str:
        try:
            return (slot / name).read_text().strip()
        except OSError:
            return ""

    if read("vendor") != _GOOGLE:
        return ""
    if read("device") == _V2_OR_V3:
        return _BY_SUBSYSTEM.get(read("subsystem_device"), "")
    return _TPU_MODELS.get(read("device"), "")
