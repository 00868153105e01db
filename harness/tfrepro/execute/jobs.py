"""What a guest is asked to do: its settings, and the working folder as a tar file."""

import io
import tarfile
from collections.abc import Mapping
from typing import Any

from tfrepro.cases.model import MEMORY_LIMIT
from tfrepro.execute.answers import PROCESS_LIMIT
from tfrepro.execute.forkable import is_forkable, needs_precedent
from tfrepro.matrix.cell import Cell, gpus_named
from tfrepro.sizes import GB

Job = Mapping[str, Any]

PLAIN_JOB: Job = {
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
    "scratch_limit": 1 * GB,
    "process_limit": PROCESS_LIMIT,
}


def step_job(cell: Cell, number: int) -> Job:
    row = cell.row
    step, is_last = row.steps[number], number == len(row.steps) - 1
    return {
        **PLAIN_JOB,
        "script": step.script,
        "devices": cell.devices,
        "names_gpus": gpus_named(row) > 0,
        "workers": step.workers,
        "launcher": step.launcher,
        "spare_collector": is_forkable(row, number) and not needs_precedent(row),
        "hand_over": not is_last,
        "timeout": row.check.timeout,
        "log": row.symptom.log if is_last else [],
        "growth": row.symptom.memory if is_last else 0,
    }


def packed(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()
