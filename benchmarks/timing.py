"""Timing a command."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PYTHON = sys.executable
TFREPRO = [PYTHON, "-m", "tfrepro"]


def timed(
    command: Sequence[str | Path],
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    runs: int = 1,
) -> float:
    """The median seconds. A command that fails has done other work, so it ends the benchmark."""
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        done = subprocess.run(
            command, cwd=cwd, env=os.environ | dict(env or {}), capture_output=True
        )
        seconds.append(time.perf_counter() - start)
        if done.returncode:
            output = (done.stdout + done.stderr).decode(errors="replace")
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output[-3000:]}")
    return statistics.median(seconds)


def show(name: str, seconds: float, peer: float | None = None) -> None:
    ratio = f"{peer / seconds:6.1f}x" if peer else ""
    print(f"  {name:<58}{seconds:7.2f} s{ratio}", flush=True)
