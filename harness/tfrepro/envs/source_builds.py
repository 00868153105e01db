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
# A TensorFlow that was built with clang's library asks for that in its flags.
_OTHER_LIBRARY = re.compile(r"([\w.+-]+): error: (unrecognized command.line option '-stdlib=\S+')")
# The output ends with a traceback of the build tool, far from the cause.
_CAUSE = re.compile(r"\S: (?:fatal )?error: |CMake Error|\bld: |make\S*: \*\*\* ")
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
            return _complaint(doing, error)
    return ""


def _complaint(doing: str, error: CommandError) -> str:
    output = error.output
    complaint = _COMPILER_ERROR.search(output) or _OTHER_LIBRARY.search(output)
    if complaint and not _MACHINE_TROUBLE.search(output):
        return "{}: {}".format(*complaint.groups())[:200]
    if causes := [line.strip()[:300] for line in output.splitlines() if _CAUSE.search(line)]:
        raise CommandError(doing, error.status, "\n".join(causes[:3])) from error
    raise error
