"""From a request to folders that a cell can run in."""

import contextlib
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tfrepro.envs.conda import unpack_archives
from tfrepro.envs.install import install_base, install_pins, site_packages
from tfrepro.envs.lock import Archive, Lock, Package, Pin, Request
from tfrepro.envs.resolve import resolve_base, resolve_extras
from tfrepro.envs.room import ESTIMATED_SIZE
from tfrepro.envs.shelf import LockShelf, may_have_moved
from tfrepro.envs.source_builds import compile_package
from tfrepro.envs.store import Entry, Store
from tfrepro.errors import HarnessError, UnavailableError
from tfrepro.files import digest, write_text
from tfrepro.sizes import MB

Announce = Callable[[str], contextlib.AbstractContextManager[object]]
"""Tells the user about a slow piece of work for as long as it lasts."""

_ARCHIVE_SIZE = 1500 * MB


@dataclass(frozen=True)
class Environment:
    """A virtual environment, and the folders of extra packages that come before it on the path."""

    request: Request
    tensorflow: str
    base: Entry
    layers: tuple[Entry, ...] = ()
    libraries: tuple[Entry, ...] = ()
    """Unpacked conda packages, which releases with the same CUDA share."""

    @property
    def python(self) -> Path:
        return self.base.path / "bin" / "python"

    @property
    def site_packages(self) -> Path:
        return site_packages(self.base.path, self.request)

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (*self.layers, self.base, *self.libraries)


class Environments:
    """Resolves and builds on demand. Safe to share between threads, and the store between runs."""

    def __init__(
        self,
        store: Store,
        lock_folders: Sequence[Path] = (),
        announce: Announce = contextlib.nullcontext,
    ) -> None:
        self.store = store
        self.shelf = LockShelf([*lock_folders, store.root / "locks"])
        self.announce = announce
        self._resolving: defaultdict[Request, threading.Lock] = defaultdict(threading.Lock)
        self._current: set[Request] = set()
        self._compile_errors: dict[Path, str] = {}

    def lock(self, request: Request) -> Lock:
        """The request's lock, from the index if none is known or the known one may have moved."""
        base = self.lock(request.base) if request.packages else None
        with self._resolving[request]:
            known = self.shelf.find(request)
            if known and (request in self._current or not may_have_moved(request, known)):
                return known
            with self.announce(f"resolving {request}"):
                if base is None:
                    lock = resolve_base(request, self.store)
                else:
                    lock = resolve_extras(request, base, self.store)
            if known and replace(lock, as_of=known.as_of) == known:
                lock = known
            write_text(self.store.root / "locks" / request.lock_path, str(lock))
            self.shelf.put(request, lock)
            self._current.add(request)
            return lock

    @contextlib.contextmanager
    def use(self, request: Request) -> Iterator[Environment]:
        """Hold the environment, building what is missing.

        Raises UnavailableError if a package does not exist for the release, else HarnessError.
        """
        base_lock, lock = self.lock(request.base), self.lock(request)
        if lock.unavailable:
            raise UnavailableError(lock.unavailable)
        with contextlib.ExitStack() as held:
            # These first, so that making room for the base does not evict them.
            libraries = tuple(held.enter_context(self._use_archive(a)) for a in base_lock.archives)
            base = held.enter_context(self._use_base(request.base, base_lock))
            environment = Environment(request, base_lock.tensorflow.version, base, (), libraries)
            compiled = {p.name: p for p in request.packages if p.from_source}
            layers = [
                held.enter_context(self._use_compiled(package, lock.pins[name], environment))
                for name, package in compiled.items()
                if name in lock.pins
            ]
            pins = [pin for pin in lock.pins.values() if pin.name not in compiled]
            if request.packages and pins:
                layers.append(held.enter_context(self._use_extras(pins, environment)))
            yield replace(environment, layers=tuple(layers))

    @contextlib.contextmanager
    def _use_base(self, request: Request, lock: Lock) -> Iterator[Entry]:
        def build(folder: Path) -> dict[str, str]:
            with self.announce(f"building {request}"):
                install_base(request, lock, folder, self.store)
            return {
                "title": str(request),
                "tensorflow": request.release.name,
                "build": request.build,
            }

        name = f"{request.build}-{request.release}-{lock.digest[:8]}"
        known = Entry(self.store.root / "envs" / name)
        if known.facts() and not (known.path / "bin" / "python").exists():
            # The machine's interpreter has been removed since.
            known.condemn()
        size = ESTIMATED_SIZE[request.build] - _ARCHIVE_SIZE * len(lock.archives)
        with self.store.use("envs", name, build, size) as entry:
            yield entry

    def _use_archive(self, archive: Archive) -> contextlib.AbstractContextManager[Entry]:
        def build(folder: Path) -> dict[str, str]:
            with self.announce(f"unpacking {archive.name}"):
                unpack_archives(archive.name, [archive], folder)
            return {"title": archive.name}

        name = f"{archive.name}-{archive.sha256[:8]}"
        return self.store.use("libraries", name, build, _ARCHIVE_SIZE)

    def _use_extras(
        self, pins: Sequence[Pin], environment: Environment
    ) -> contextlib.AbstractContextManager[Entry]:
        request = environment.request

        def build(folder: Path) -> dict[str, str]:
            with self.announce(f"building {request}"):
                options: list[str | Path] = ["--python", environment.python, "--target", folder]
                install_pins(request, pins, self.store, *options, "--only-binary=:all:")
            return {"title": ", ".join(f"{pin.name} {pin.version}" for pin in pins)}

        name = digest(request.release.python, sorted(map(str, pins)))
        return self.store.use("extras", name, build, 100 * MB)

    @contextlib.contextmanager
    def _use_compiled(
        self, package: Package, pin: Pin, environment: Environment
    ) -> Iterator[Entry]:
        title = f"{pin.name} {pin.version} for {environment.request.base}"

        def build(folder: Path) -> dict[str, str]:
            # Minutes of compiling are not spent twice in a run on one error.
            if trouble := self._compile_errors.get(folder):
                raise HarnessError(trouble)
            try:
                with self.announce(f"compiling {title}"):
                    failure = compile_package(package, pin, environment.python, folder, self.store)
            except HarnessError as error:
                self._compile_errors[folder] = str(error)
                raise
            return {"title": title, "failure": failure}

        recipe = digest(environment.base.path.name, str(pin), package.build_with, package.build_env)
        with self.store.use("compiled", f"{pin.name}-{recipe}", build, 200 * MB) as entry:
            if failure := entry.facts()["failure"]:
                raise UnavailableError(f"{pin.name} {pin.version} does not compile: {failure}")
            yield entry


def check_intact(environment: Environment) -> None:
    """Raise HarnessError, and have the next run rebuild, if files have gone or changed size."""
    damaged = [entry for entry in environment.entries if not entry.is_intact()]
    for entry in damaged:
        entry.condemn()
    if damaged:
        raise HarnessError(
            f"The environment of {environment.request} is damaged. The next run rebuilds it."
        )
