"""The Python for a release: one that the machine has, else conda-forge's."""

import shutil
import sys
from pathlib import Path

from tfrepro.envs.conda import conda_tool
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.processes import run_command

# Distributions split these off, and TensorFlow or Keras imports them.
_PROBE = """
import bz2, ctypes, distutils.core, lzma, os, sqlite3, ssl, sys
assert sys.implementation.name == "cpython"
print("%d.%d" % sys.version_info[:2], os.path.realpath(sys.executable))
"""


def find_python(minor: str, store: Store) -> Path:
    program = f"python{minor}"
    probe = _PROBE if int(minor.split(".")[1]) < 12 else _PROBE.replace("distutils.core, ", "")
    for candidate in filter(None, [f"{sys.base_prefix}/bin/{program}", shutil.which(program)]):
        try:
            # -S, because an environment will not see the packages of its interpreter.
            found = run_command(f"Trying {candidate}", [candidate, "-I", "-S", "-c", probe])
        except HarnessError:
            continue
        version, _, path = found.strip().partition(" ")
        if version == minor:
            return Path(path)
    return conda_tool(f"python {minor}.* *_cpython", program, store)
