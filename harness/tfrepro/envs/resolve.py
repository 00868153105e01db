"""Resolving a request as the index stood a week after its release."""

import re
import tempfile
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from typing import Any

from tfrepro.envs.cuda import Toolkit, toolkit
from tfrepro.envs.index import uv
from tfrepro.envs.interpreters import find_python
from tfrepro.envs.lock import TENSORFLOW_DISTRIBUTIONS, Build, Lock, Package, Pin, Request
from tfrepro.envs.shelf import utc_today
from tfrepro.envs.store import Store
from tfrepro.envs.tpu import libtpu_page, tpu_builds
from tfrepro.errors import UnavailableError
from tfrepro.processes import CommandError
from tfrepro.releases import NIGHTLY, Release, dotted

SETTLING_TIME = timedelta(days=7)
# TensorFlow's wheels need glibc 2.27 from 2.21 on; newer tags would shut out older systems.
_PLATFORM = "x86_64-manylinux_2_28"
_ANY_DATE = "2200-01-01"
# uv words these as "no solution" too, but they are facts about the index, not about the package.
_INDEX_TROUBLE = re.compile(
    r"not found in the|network was disabled|could not be queried|index lookups were disabled"
)


def resolve_base(request: Request, store: Store) -> Lock:
    """Lock a release's own packages. Raises HarnessError if the index cannot."""
    if request.build is Build.TPU and request.release.name not in tpu_builds():
        raise UnavailableError(f"TensorFlow {request.release} has no TPU build")
    lock = _dated(request.release)
    cuda = toolkit(request.release) if request.build is Build.GPU else Toolkit()
    requirements = [_tensorflow_requirement(request, cuda.extra), *cuda.wheels]
    options = _of_any_date(Package(wheel).name for wheel in cuda.wheels)
    pins = _compile(request, store, lock.as_of, requirements, options, excluded=cuda.excluded)
    return replace(lock, pins=pins, archives=cuda.archives)


def resolve_extras(request: Request, base: Lock, store: Store) -> Lock:
    """Lock only what `request.packages` add to `base` or replace in it."""
    lock = _dated(request.release)
    tensorflow = base.tensorflow
    wanted = [package.requirement for package in request.packages]
    versioned = {p.name for p in request.packages if re.search(r"[<>=]", p.requirement)}
    constraints = [f"{name}=={v}" for name, v in base.versions.items() if name not in versioned]
    pinned = [package.name for package in request.packages if "==" in package.requirement]
    from_source = [package.name for package in request.packages if package.from_source]
    from_source += [n for n, pin in base.pins.items() if pin.source_only and n not in versioned]
    options = [
        # Reading a source package's metadata runs its code, so it must be asked for by name.
        "--only-binary=:all:",
        *(f"--no-binary={name}" for name in from_source),
        *_of_any_date([*pinned, "tf-keras"]),
    ]
    excluded: list[str] = []
    if request.release.name == NIGHTLY:
        excluded = ["tensorflow", "tensorflow-cpu"]
    else:
        # A package that asks for any TensorFlow distribution must accept this release.
        constraints += [f"{name}=={tensorflow.version}" for name in TENSORFLOW_DISTRIBUTIONS]
    requirements = [f"{tensorflow.name}=={tensorflow.version}", *wanted]
    # A pinned package may be newer than the release, and so may what it needs.
    for as_of in [lock.as_of, _ANY_DATE] if pinned else [lock.as_of]:
        try:
            pins = _compile(request, store, as_of, requirements, options, constraints, excluded)
        except CommandError as error:
            if not has_no_solution(error.output, request):
                raise
            continue
        added = {
            name: pin
            for name, pin in pins.items()
            if name not in TENSORFLOW_DISTRIBUTIONS and base.versions.get(name) != pin.version
        }
        return replace(lock, pins=added)
    reason = f"no version of {', '.join(wanted)} fits this release"
    return replace(lock, unavailable=reason)


def wheel_address(request: Request, pin: Pin, python: Path, store: Store) -> str:
    """Where uv would download the pin from. Empty unless one wheel fits this machine."""
    (package,) = _locked(request, python, store, [f"{pin.name}=={pin.version}"], ["--no-deps"])
    wheels = package.get("wheels", [])
    return str(wheels[0].get("url", "")) if len(wheels) == 1 else ""


def other_sources(request: Request) -> list[str]:
    """uv's options for what the index does not have."""
    page = libtpu_page(request.release) if request.build is Build.TPU else ""
    return [f"--find-links={page}"] if page else []


def _dated(release: Release) -> Lock:
    settled = release.published + SETTLING_TIME
    provisional = release.moves or utc_today() <= settled
    return Lock(release.python, str(utc_today() if provisional else settled), {}, provisional)


def _of_any_date(names: Iterable[str]) -> list[str]:
    return [f"--exclude-newer-package={name}={_ANY_DATE}" for name in names]


def _tensorflow_requirement(request: Request, extra: str) -> str:
    release = request.release
    if release.name == NIGHTLY:
        # tf-nightly-cpu is no longer built for Linux.
        return f"tf-nightly{extra}>={dotted(release.number)}.dev0"
    if request.build is Build.CPU:
        name = "tensorflow-cpu" if release.has_cpu_build else "tensorflow"
    elif request.build is Build.TPU:
        name = "tensorflow-tpu"
    else:
        name = "tensorflow-gpu" if release.minor == (2, 0) else "tensorflow"
    return f"{name}{extra}=={dotted(release.number)}"


def has_no_solution(output: str, request: Request) -> bool:
    text = " ".join(output.split()).lower()
    undated = {name.replace("_", "-") for name in re.findall(r"(\w+)-\S+ is missing an up", text)}
    return (
        "no solution found" in text
        and not _INDEX_TROUBLE.search(text)
        and not undated & {*TENSORFLOW_DISTRIBUTIONS, *(p.name for p in request.packages)}
    )


def _compile(
    request: Request,
    store: Store,
    as_of: str,
    requirements: Iterable[str],
    options: Sequence[str] = (),
    constraints: Iterable[str] = (),
    excluded: Iterable[str] = (),
) -> dict[str, Pin]:
    release = request.release
    python = find_python(release.python, store)
    if release.name == NIGHTLY:
        options = [*options, "--prerelease=allow"]
    if links := other_sources(request):
        # That page gives no dates.
        options = [*options, *links, "--exclude-newer-package=libtpu=false"]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "constraints.txt").write_text("\n".join(constraints))
        Path(folder, "excludes.txt").write_text("\n".join(excluded))
        options = [
            f"--python-platform={_PLATFORM}",
            f"--exclude-newer={as_of}T23:59:59Z",
            f"--constraints={folder}/constraints.txt",
            f"--excludes={folder}/excludes.txt",
            *options,
        ]
        packages = _locked(request, python, store, requirements, options)
    pins = {}
    for package in packages:
        files = package.get("wheels") or [package["sdist"]]
        hashes = tuple(sorted({file["hashes"]["sha256"] for file in files}))
        name = package["name"]
        pins[name] = Pin(name, package["version"], hashes, not package.get("wheels"))
    return pins


def _locked(
    request: Request, python: Path, store: Store, requirements: Iterable[str], options: list[str]
) -> list[dict[str, Any]]:
    """The packages of a pylock.toml."""
    with store.download_cache() as cache:
        document = uv(
            f"Resolving {request}",
            *("pip", "compile", "-", "--format=pylock.toml", "--python", python),
            f"--python-version={request.release.python}",
            *options,
            cache=cache / "uv",
            stdin="\n".join(requirements),
        )
    return list(tomllib.loads(document)["packages"])
