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
# What that import reaches too soon for a compiler that starts with it.
TENSORFLOW_EARLY = (
    *(f"tensorflow/python/ops/gen_{name}_ops.py" for name in ("math", "array", "data_flow", "nn")),
    *(f"tensorflow/python/{name}" for name in ("framework", "util", "eager", "autograph")),
)
# The rest, roughly from its end back, so that such a compiler and the import meet but once.
TENSORFLOW_LATE = (
    *("tensorflow/_api", "tensorflow/lite/python"),
    *(f"tensorflow/python/{name}" for name in ("debug", "keras", "feature_column", "saved_model")),
    *(f"tensorflow/python/{name}" for name in ("tpu", "training", "ops/*/", "checkpoint", "data")),
    *(f"tensorflow/python/{name}" for name in ("distribute", "ops/gen_*.py", "ops")),
)


def modules_in(site_packages: Path, patterns: Iterable[str]) -> list[str]:
    """Those in the files and folders, in that order, without their test suites."""
    found = (
        path
        for pattern in patterns
        for match in site_packages.glob(pattern)
        for path in (match.rglob("*.py") if match.is_dir() else [match])
        if path.parent.name != "tests" and not path.name.endswith("_test.py")
    )
    return list(dict.fromkeys(map(str, found)))


def compile_modules(python: Path, paths: Sequence[str]) -> None:
    if not paths:
        return
    # Bytecode only saves time, so a failure costs no cell. -S keeps packages' .pth code out.
    with contextlib.suppress(HarnessError):
        command: list[str | Path] = [python, "-I", "-S", precompile.__file__]
        run_command("Compiling bytecode", command, stdin="\n".join(paths))
