"""Failures that are the script's own, and so say nothing about TensorFlow."""

import re
from dataclasses import dataclass

from tfrepro.judge.frames import frames_in
from tfrepro.judge.observation import Observation, Raised
from tfrepro.triage.reading.known_names import package_of
from tfrepro.triage.script import Script
from tfrepro.triage.syntax import global_names

_NO_NETWORK = re.compile(
    r"URL fetch failure|failure in name resolution|Name or service not known|Network is unreachable"
    r"|Couldn't resolve host|Could not resolve host|Max retries exceeded|couldn't connect to 'http"
)
_NO_FILE = re.compile(
    r"No such file or directory|No file or directory found|file does not exist|File not found"
    r"|Could not find directory|Failed to find any matching files|No files matched pattern"
    r"|Could not open '[^'\n]{1,300}'\.|^\S{1,300} not found\.$",
    re.I,
)
_NO_WRITING = re.compile(r"Read-only file system|Permission denied")
_NO_DEVICE = re.compile(
    r"\b(?:no|not enough) gpus?\b|\bgpus?(?: devices?)? (?:is |are )?not (?:found|available)"
    r"|unknown device|but available devices are",
    re.I,
)
_TAKES_A_GPU = re.compile(r"gpu|physical_devices|memory_growth", re.I)
_TOLD_TO_INSTALL = re.compile(r"pip install|must install|requires the|not installed|optional dep")
_QUOTED = re.compile(r"'([\w.]+)'")


@dataclass(frozen=True)
class Fault:
    cause: str
    remedy: str


def fault_of(seen: Observation, script: Script, *, passes_elsewhere: bool) -> Fault | None:
    frames = frames_in(seen.stack)
    in_script = seen.is_raised_in(script.all_files)
    for raised in seen.chain:
        if _NO_NETWORK.search(raised.message) or raised.type in ("URLError", "gaierror"):
            return Fault("a download", "A cell has no network: use random arrays, or weights=None.")
    if not seen.chain:
        return None
    raised = seen.chain[0]
    name = next(iter(_QUOTED.findall(raised.message)), "")
    if _is_a(raised, "SyntaxError") and in_script:
        return Fault("a syntax error", "This release's Python does not accept the script.")
    if _is_a(raised, "ModuleNotFoundError") and in_script:
        return Fault("a missing module", _remedy_for_module(name))
    if _is_a(raised, "ImportError") and _TOLD_TO_INSTALL.search(raised.message):
        return Fault("a missing module", "Add the package that the message names with --with.")
    if raised.type == "NameError" and (in_script or _never_defines(script, raised.message)):
        return Fault("an undefined name", "The report leaves out a part of the script.")
    if raised.type == "EOFError" and "reading a line" in raised.message:
        return Fault("reading its input", "Nobody types into a cell: put the value in the script.")
    indexed = frames[-1].source if raised.type == "IndexError" and frames and in_script else ""
    if "argv" in indexed:
        return Fault("a missing argument", "A cell gets none: put the value in the script.")
    # Every release has the same files and devices, so if another copes, this one is at fault.
    if passes_elsewhere:
        return None
    if _TAKES_A_GPU.search(indexed) or _NO_DEVICE.search(raised.message):
        return Fault(
            "a missing device", "It ran on CPUs: remove what needs a GPU, or add --devices."
        )
    if _lacks_a_file(raised, in_script):
        return Fault(
            "a missing file", "A cell sees none of your files: make the data in the script."
        )
    if _NO_WRITING.search(raised.message):
        return Fault("a read-only folder", "A cell writes only in its own: use a relative path.")
    return None


def _is_a(raised: Raised, name: str) -> bool:
    return name in (raised.type, *raised.bases)


def _never_defines(script: Script, message: str) -> bool:
    """AutoGraph quotes the error from a frame of its own, and also loses names that are defined."""
    return any(f"name '{name}' is not defined" in message for name in global_names(script.code)[1])


def _lacks_a_file(raised: Raised, in_script: bool) -> bool:
    if raised.type == "FileNotFoundError" and in_script:
        return True
    return raised.type != "AssertionError" and bool(_NO_FILE.search(raised.message))


def _remedy_for_module(module: str) -> str:
    if module == "keras":
        return "Before 2.6 there is only `from tensorflow import keras`."
    if module == "tf_keras":
        return "Add --keras legacy."
    if module.startswith("google.colab"):
        return "It exists only in Colab: remove what uses it."
    if "." in module:
        return "This release does not have it."
    return f"If it is a package, add --with {package_of(module)}." if module else ""
