"""Compiling an environment's modules. Cells cannot: it is read-only to them."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from tfrepro.errors import HarnessError
from tfrepro.guest import precompile
from tfrepro.processes import run_command

# `import tensorflow` loads most of each of these folders, in about this order on all releases.
_CORE = (
    *("absl", "numpy/core", "numpy/_core", "numpy/lib", "google/protobuf"),
    *(
        f"tensorflow/python/{name}"
        for name in (
            *("util", "framework", "eager", "ops", "autograph", "data", "checkpoint"),
            *("distribute", "training", "tpu", "saved_model", "keras", "feature_column", "debug"),
        )
    ),
    *("tensorflow/lite/python", "tensorflow/_api", "keras"),
)


def core_modules(site_packages: Path) -> list[str]:
    """What a first import will need, in the order in which a compiler beside it is of most use.

    It stays ahead of the import only if it leaves TensorFlow's huge generated modules to the end.
    """
    paths = [
        os.path.join(folder, name)
        for top in _CORE
        for folder, _, names in os.walk(site_packages / top)
        for name in names
        if name.endswith(".py") and not (name.endswith("_test.py") or folder.endswith("/tests"))
    ]
    return sorted(paths, key=lambda path: "/ops/gen_" in path)


def compile_modules(python: Path, paths: Sequence[str]) -> None:
    if not paths:
        return
    # Bytecode only saves time, so a failure costs no cell. -S keeps packages' .pth code out.
    with contextlib.suppress(HarnessError):
        command: list[str | Path] = [python, "-I", "-S", precompile.__file__]
        run_command("Compiling bytecode", command, stdin="\n".join(paths))
