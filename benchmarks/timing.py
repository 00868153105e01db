"""Timing a command."""

import os
import statistics
import subprocess
import sys
import tempfile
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
    """The median seconds."""
    return statistics.median(timed_answer(command, cwd, env)[1] for _ in range(runs))


def timed_answer(
    command: Sequence[str | Path], cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> tuple[float, float]:
    """Seconds until its first standard output, and until its end.

    A command that fails has done other work, so it ends the benchmark.
    """
    variables = os.environ | dict(env or {})
    with tempfile.TemporaryFile() as log:
        start = time.perf_counter()
        with subprocess.Popen(
            command, cwd=cwd, env=variables, stdout=subprocess.PIPE, stderr=log
        ) as run:
            assert run.stdout
            output = run.stdout.read(1)
            answered = time.perf_counter()
            output += run.stdout.read()
        ended = time.perf_counter()
        if run.returncode:
            log.seek(0)
            said = (output + log.read()).decode(errors="replace")
            sys.exit(f"{' '.join(map(str, command))} failed:\n{said[-3000:]}")
    return answered - start, ended - start


def show(name: str, seconds: float, peer: float | None = None) -> None:
    ratio = f"{peer / seconds:6.1f}x" if peer else ""
    print(f"  {name:<58}{seconds:7.2f} s{ratio}", flush=True)
