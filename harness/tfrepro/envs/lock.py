"""What an environment holds: the request for it, and the hashed lock that answers the request."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.files import MIB, digest, read_text
from tfrepro.releases import Release

TENSORFLOW_DISTRIBUTIONS = (
    "tensorflow",
    "tensorflow-cpu",
    "tensorflow-gpu",
    "tensorflow-tpu",
    "tf-nightly",
    "tf-nightly-cpu",
)
_PIN = re.compile(r"([a-z0-9-]+)==([\w.+!]+)((?: --hash=sha256:[0-9a-f]{64})+)(  # source)?")
_ARCHIVE = re.compile(r"# conda: (\w[\w.+-]*) sha256:([0-9a-f]{64})")


class Build(StrEnum):
    """Which of a release's TensorFlow builds is installed."""

    CPU = "cpu"
    CUDA = "cuda"
    """The GPU build without CUDA's libraries: enough to see its kernels."""
    GPU = "gpu"
    """The GPU build with the CUDA libraries that it needs."""
    TPU = "tpu"


@dataclass(frozen=True)
class Package:
    """An extra package. With `from_source`, it is compiled against the release."""

    requirement: str
    from_source: bool = False
    build_with: tuple[str, ...] = ()
    build_env: tuple[tuple[str, str], ...] = ()

    @property
    def name(self) -> str:
        return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", self.requirement)[0]).lower()


@dataclass(frozen=True)
class Request:
    """A release's own packages or, with `packages`, the extra ones that lie over them."""

    release: Release
    build: Build = Build.CPU
    packages: tuple[Package, ...] = ()

    @cached_property
    def base(self) -> "Request":
        return Request(self.release, self.build)

    @cached_property
    def lock_path(self) -> str:
        """Where its lock lies, below a folder of locks."""
        if not self.packages:
            return f"{self.build}/{self.release}.txt"
        names = "+".join(package.name for package in self.packages)[:60]
        wanted = digest([(package.requirement, package.from_source) for package in self.packages])
        return f"{self.build}/{self.release}/{names}-{wanted[:8]}.txt"

    def __str__(self) -> str:
        build = "" if self.build is Build.CPU else f" ({self.build})"
        extras = "".join(f" + {package.requirement}" for package in self.packages)
        return f"TensorFlow {self.release}{build}{extras}"


@dataclass(frozen=True)
class Pin:
    name: str
    version: str
    hashes: tuple[str, ...]
    source_only: bool = False

    def __str__(self) -> str:
        hashes = "".join(f" --hash=sha256:{value}" for value in self.hashes)
        return f"{self.name}=={self.version}{hashes}{'  # source' if self.source_only else ''}"


@dataclass(frozen=True)
class Archive:
    """A conda package of shared libraries, which is unpacked as it is."""

    filename: str
    sha256: str

    @property
    def name(self) -> str:
        return self.filename.rpartition("-")[0]

    def __str__(self) -> str:
        return f"# conda: {self.filename} sha256:{self.sha256}"


@dataclass(frozen=True)
class Lock:
    """Exact packages. As text it is a requirements file that pip can install."""

    python: str
    as_of: str
    """Nothing published after this day was considered."""
    pins: Mapping[str, Pin]
    provisional: bool = False
    """`as_of` is the day of resolving, so a later day may give another answer."""
    unavailable: str = ""
    """Why there are no pins."""
    archives: tuple[Archive, ...] = ()

    @cached_property
    def versions(self) -> dict[str, str]:
        return {name: pin.version for name, pin in self.pins.items()}

    @cached_property
    def digest(self) -> str:
        return digest(self.python, self.versions, *map(str, self.archives))

    @property
    def tensorflow(self) -> Pin:
        return next(self.pins[name] for name in TENSORFLOW_DISTRIBUTIONS if name in self.pins)

    def __str__(self) -> str:
        header = {
            "python": self.python,
            "as-of": self.as_of,
            "provisional": "yes" if self.provisional else "",
            "unavailable": self.unavailable,
            "packages": str(len(self.pins) + len(self.archives)),
        }
        lines = [f"# {name}: {value}" for name, value in header.items() if value]
        packages = [*self.archives, *(self.pins[name] for name in sorted(self.pins))]
        return "\n".join([*lines, *map(str, packages)]) + "\n"


def read_lock(path: Path) -> Lock:
    remedy = "Restore the file, or delete it to have it resolved again."
    header: dict[str, str] = {}
    pins: dict[str, Pin] = {}
    archives: list[Archive] = []
    for number, line in enumerate(read_text(path, 4 * MIB).splitlines(), 1):
        if match := _ARCHIVE.fullmatch(line):
            archives.append(Archive(match[1], match[2]))
        elif line.startswith("# "):
            name, _, value = line[2:].partition(": ")
            header[name] = value
        elif match := _PIN.fullmatch(line):
            hashes = tuple(match[3].split(" --hash=sha256:")[1:])
            pins[match[1]] = Pin(match[1], match[2], hashes, bool(match[4]))
        elif line:
            raise InputError(f"{path}:{number}: the lock is damaged. {remedy}")
    count = str(len(pins) + len(archives))
    if not {"python", "as-of"} <= header.keys() or header.get("packages") != count:
        raise InputError(f"{path}: the lock is incomplete. {remedy}")
    provisional, unavailable = "provisional" in header, header.get("unavailable", "")
    return Lock(header["python"], header["as-of"], pins, provisional, unavailable, tuple(archives))
