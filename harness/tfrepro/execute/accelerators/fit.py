"""How a cell fits on this machine's accelerators."""

from dataclasses import dataclass

from tfrepro.devices import Device, Hardware, detect
from tfrepro.envs.cuda import cannot_use
from tfrepro.execute.accelerators.access import TPU_TYPES
from tfrepro.matrix.cell import Cell

_TWO_CORES_A_CHIP = ("TPU v2", "TPU v3")


@dataclass(frozen=True)
class Placement:
    chips: int
    """How many the cell has to itself."""
    simulated: bool = False
    """All its processes and logical devices share one GPU."""


def placement(cell: Cell) -> Placement:
    hardware = detect(cell.device)
    if cell.device is Device.TPU:
        return Placement(len(hardware.chips))
    wanted = _gpus_wanted(cell)
    return Placement(wanted) if wanted <= len(hardware.chips) else Placement(1, simulated=True)


def circumstances(cell: Cell) -> dict[str, object]:
    """What a record says of the device that its cell ran on."""
    if cell.device is Device.CPU:
        return {"simulated": cell.simulated}
    hardware, simulated = detect(cell.device), placement(cell).simulated
    return {"simulated": simulated, "model": hardware.model, "driver": hardware.driver}


def cannot_run_here(cell: Cell) -> str:
    """Why this machine cannot run the cell, or a control that its verdict rests on.

    This is a fact about the machine, so it is never recorded.
    """
    if cell.device is Device.CPU:
        return ""
    hardware = detect(cell.device)
    if reason := _misfit(cell, hardware):
        return reason
    misfits = ((control, _misfit(control, hardware)) for control in cell.controls)
    return next((f"its control {c.row.name} {why}" for c, why in misfits if why), "")


def _misfit(cell: Cell, hardware: Hardware) -> str:
    if cell.device is Device.TPU:
        if hardware.model not in TPU_TYPES:
            return f"needs a TPU that TensorFlow supports, which {hardware.model} is not"
        cores = len(hardware.chips) * (2 if hardware.model in _TWO_CORES_A_CHIP else 1)
        return f"needs {cell.devices} TPU cores" if cell.devices > cores else ""
    if cell.row.check.requires.physical and placement(cell).simulated:
        return f"needs {_gpus_wanted(cell)} physical GPUs"
    releases = (runtime.request.release for runtime in cell.runtimes)
    reasons = (cannot_use(r, hardware.chips[0].capability, hardware.driver) for r in releases)
    return next(filter(None, reasons), "")


def _gpus_wanted(cell: Cell) -> int:
    return cell.devices * max(sum(step.workers.values()) or 1 for step in cell.row.steps)
