"""Compiling, in the background of a run, the modules that its cells use."""

import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from tfrepro.envs.bytecode import compile_modules, core_modules
from tfrepro.envs.environments import Environment
from tfrepro.host import core_count

_FILES_WORTH_A_PROCESS = 100


class Compiler:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(core_count())
        self._seen: set[str] = set()
        self._ahead: set[Path] = set()
        self._work: list[Future[None]] = []
        self._guard = threading.Lock()

    def compile(self, environment: Environment, paths: Iterable[str]) -> None:
        """The paths come from a script, so only the environment's own count."""
        roots = tuple(f"{entry.path}/" for entry in environment.entries)
        with self._guard:
            own = {p for p in paths if isinstance(p, str) and p.startswith(roots)} - self._seen
            self._seen |= own
            new = sorted(
                p for p in own if p.endswith(".py") and p.isprintable() and "/../" not in p
            )
            self._submit(environment, new, core_count())

    def get_ahead(self, environment: Environment) -> None:
        """Beside an environment's first import, compile what that import is sure to reach.

        The import then finds much of its bytecode ready.
        """
        packages = environment.site_packages
        with self._guard:
            if packages in self._ahead or (packages / "tensorflow" / "__pycache__").exists():
                return
            self._ahead.add(packages)
            core = core_modules(packages)
            self._seen.update(core)
            self._submit(environment, core, max(1, core_count() - 1))

    def _submit(self, environment: Environment, paths: list[str], cores: int) -> None:
        shares = min(cores, -(-len(paths) // _FILES_WORTH_A_PROCESS))
        for share in range(shares):
            work = self._pool.submit(compile_modules, environment.python, paths[share::shares])
            self._work.append(work)

    def wait(self) -> None:
        wait(list(self._work))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
