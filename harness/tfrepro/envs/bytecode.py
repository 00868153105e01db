"""Compiling an environment's modules. Cells cannot: it is read-only to them."""

import contextlib
from collections.abc import Iterable, Sequence
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.guest import precompile
from tfrepro.processes import run_command

# `import tensorflow` loads nine tenths of each of these folders, on old releases as on new.
DEPENDENCIES_CORE = (
    *("numpy/core", "numpy/_core", "numpy/lib", "numpy/ma"),
    *("absl", "google/protobuf", "h5py", "keras", "urllib3"),
)
# What that import reaches too soon for a compiler that starts with it, and the rest.
TENSORFLOW_EARLY = tuple(
    f"tensorflow/python/{name}" for name in ("ops", "framework", "eager", "autograph", "util")
)
TENSORFLOW_LATE = (
    *(f"tensorflow/python/{name}" for name in ("keras", "training", "tpu", "debug", "data")),
    *(f"tensorflow/python/{name}" for name in ("distribute", "saved_model", "feature_column")),
    *("tensorflow/lite/python", "tensorflow/_api"),
)


def modules_in(site_packages: Path, folders: Iterable[str]) -> list[str]:
    """In the order of the folders, without their test suites."""
    return [
        str(path)
        for folder in folders
        for path in (site_packages / folder).rglob("*.py")
        if path.parent.name != "tests" and not path.name.endswith("_test.py")
    ]


def compile_modules(python: Path, paths: Sequence[str]) -> None:
    if not paths:
        return
    # Bytecode only saves time, so a failure costs no cell. -S keeps packages' .pth code out.
    with contextlib.suppress(HarnessError):
        command: list[str | Path] = [python, "-I", "-S", precompile.__file__]
        run_command("Compiling bytecode", command, stdin="\n".join(paths))
