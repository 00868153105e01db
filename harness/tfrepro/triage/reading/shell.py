"""What a report's shell and magic lines ask for. They are read, and never run."""

import re
import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement
from packaging.utils import canonicalize_name

from tfrepro.envs.lock import TENSORFLOW_DISTRIBUTIONS

_PIP = re.compile(r"\bpip3? +(?:-q +)?install +(.*)")
_END = re.compile(r" (?:&&|[;|#&]|\d?>)|; ")
_OTHER_INDEX = re.compile(r"(?:^| )(?:-[if]|--(?:extra-)?index-url|--find-links)\b")
_TAKE_A_VALUE = ("-r", "-c", "-e", "-t", "--requirement", "--constraint", "--target", "--editable")
# With one of these the line is a sentence about installing, and its words are no packages.
_SENTENCE = {
    *("an", "and", "but", "does", "fails", "for", "gives", "I", "in", "is", "it", "not"),
    *("on", "or", "the", "then", "to", "with", "works"),
}
_INSTALLERS = ("pip", "setuptools", "wheel", "uv")
_OTHER_BUILDS = (
    *("tensorflow-macos", "tensorflow-metal", "tensorflow-intel", "tensorflow-rocm"),
    "tf-nightly-gpu",
)


@dataclass
class Installs:
    packages: dict[str, str] = field(default_factory=dict)
    """Requirements, by name. A later line wins."""
    tensorflow: str = ""
    keras: str = ""
    notes: list[str] = field(default_factory=list)


def installs_of(lines: Iterable[str]) -> Installs:
    """
    >>> found = installs_of(["!pip install -q tensorflow==2.4.0 'dm-sonnet>=2' > /dev/null"])
    >>> found.tensorflow, found.packages
    ('2.4.0', {'dm-sonnet': 'dm-sonnet>=2'})
    """
    found, others = Installs(), []
    for line in filter(str.strip, "\n".join(lines).replace("\\\n", " ").split("\n")):
        if not (pip := _PIP.search(line)):
            others.append(line.strip())
            continue
        arguments = _END.split(pip[1], maxsplit=1)[0]
        try:
            words = shlex.split(arguments[:2000])
        except ValueError:
            words = []
        # The same name on the usual index may be somebody else's package.
        if not words or _OTHER_INDEX.search(arguments) or _SENTENCE.intersection(words):
            others.append(line.strip())
            continue
        for before, word in zip(["", *words], words, strict=False):
            if before in _TAKE_A_VALUE or not (word.startswith("-") or _add(found, word)):
                found.notes.append(f"Not installed, since it is no package of the index: {word}")
    if others:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        shown = ", ".join(f"`{line[:60]}`" for line in others[:3])
        found.notes.append(f"Shell and magic lines are not run: {shown}{more}.")
    return found


def _add(found: Installs, word: str) -> bool:
    try:
        wanted = Requirement(word)
    except InvalidRequirement:
        return False
    if wanted.url or wanted.marker or word.endswith((".whl", ".gz", ".zip", ".txt")):
        return False
    name = canonicalize_name(wanted.name)
    pin = next((each.version for each in wanted.specifier if each.operator in ("==", "~=")), "")
    if name in (*TENSORFLOW_DISTRIBUTIONS, *_OTHER_BUILDS) or name.startswith("tf-nightly"):
        found.tensorflow = pin or ("nightly" if "nightly" in name else found.tensorflow)
    elif name == "keras" and re.fullmatch(r"3\.\d+(?:\.\d+)?", pin, re.A):
        found.keras = pin if pin.count(".") == 2 else f"{pin}.0"
    elif name == "keras-nightly" or (name == "keras" and wanted.specifier):
        found.notes.append(f"Not installed, since each release has its own Keras: {word}")
    elif name not in _INSTALLERS:
        found.packages[name] = str(wanted)
    return True
