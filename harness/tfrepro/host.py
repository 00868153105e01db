"""What this machine can do."""

import os
import platform
import sys
from functools import cache
from pathlib import Path

from tfrepro.devices import detect
from tfrepro.errors import InputError


def require_supported_platform() -> None:
    if sys.platform != "linux" or platform.machine() != "x86_64":
        raise InputError(
            "Cells run on Linux x86-64 only. On Windows use WSL 2; on macOS and Arm use an x86-64"
            " Linux machine or a CI job. Commands that only read results work here."
        )


def core_count() -> int:
    return len(os.sched_getaffinity(0))


@cache
def machine_traits() -> tuple[object, ...]:
    """What can change a cell although its fingerprint is the same."""
    first_processor = Path("/proc/cpuinfo").read_text().partition("\n\n")[0].splitlines()
    processor = [line for line in first_processor if line.startswith(("model", "flags"))]
    return processor, core_count(), platform.release(), platform.libc_ver()


def missing_device(device: str) -> str:
    """Why this machine cannot run cells on `device` (cpu, gpu or tpu), or nothing."""
    return "" if device == "cpu" else detect(device).reason
