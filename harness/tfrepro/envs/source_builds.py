"""Compiling a package, such as Horovod, against one TensorFlow release."""

import os
import re
import shutil
import tempfile
from pathlib import Path

from tfrepro.envs.index import uv
from tfrepro.envs.lock import Package, Pin
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.host import core_count
from tfrepro.processes import CommandError

_COMPILER_ERROR = re.compile(r"([\w.+-]+):\d+:\d+: (?:fatal )?error: (.+)")
_MACHINE_TROUBLE = re.compile(
    r"No space left|Killed signal|out of memory|Cannot allocate|internal compiler error"
    r"|Python\.h: No such file"
)


def compile_package(package: Package, pin: Pin, python: Path, target: Path, store: Store) -> str:
    """Install into `target`. Returns the compiler's complaint if the source does not fit.

    Only such a complaint is a fact about the release. Any other failure raises HarnessError.
    """
    doing = f"Compiling {pin.name} {pin.version}"
    if not shutil.which(os.environ.get("CXX", "c++").split()[0]):
        raise HarnessError(f"{doing} needs a C++ compiler. Install g++ and make.")
    target.mkdir(parents=True)
    with tempfile.TemporaryDirectory(dir=target) as scratch:
        tools = Path(scratch, "tools")
        install: list[str | Path] = ["pip", "install", "--python", python, "--target"]
        if package.build_with:
            with store.download_cache() as cache:
                wanted = ["--only-binary=:all:", *package.build_with]
                uv(doing, *install, tools, *wanted, cache=cache / "uv")
        env = {
            "PATH": os.pathsep.join([str(tools / "bin"), str(python.parent), os.environ["PATH"]]),
            "PYTHONPATH": str(tools),
            "PYTHONDONTWRITEBYTECODE": "1",
            "KERAS_HOME": scratch,
            "TMPDIR": scratch,
            "MAKEFLAGS": f"-j{core_count()}",
            # Messages are recorded, so they must not depend on the user's language.
            "LC_ALL": "C",
            # A setup.py imports TensorFlow, which must leave devices and the network alone.
            "NO_GCE_CHECK": "true",
            "CUDA_VISIBLE_DEVICES": "-1",
            "TPU_LOAD_LIBRARY": "0",
        }
        try:
            uv(
                doing,
                *(*install, target, "--no-deps", "--no-build-isolation", "--require-hashes"),
                *("--no-binary", pin.name, "-r", "-"),
                # uv would hand out a wheel that it compiled against another release.
                cache=Path(scratch, "cache"),
                stdin=str(pin),
                env=env | dict(package.build_env),
            )
        except CommandError as error:
            complaints = _COMPILER_ERROR.findall(error.output)
            if not complaints or _MACHINE_TROUBLE.search(error.output):
                raise
            return "{}: {}".format(*complaints[0])[:200]
    return ""
