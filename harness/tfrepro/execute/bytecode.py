"""Compiling the modules that cells have used. Environments are read-only to the cells."""

import contextlib
import threading
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

from tfrepro.envs.environments import Environment
from tfrepro.errors import HarnessError
from tfrepro.host import core_count
from tfrepro.processes import run_command

_FILES_WORTH_A_PROCESS = 200
_ALWAYS_IMPORTED = (
    "tensorflow/python/ops/gen_*.py",
    *(f"tensorflow/python/{name}/**/*.py" for name in ("ops", "distribute", "data", "training")),
    "keras/src/**/*.py",
    "tensorflow/_api/**/*.py",
)


class Compiler:
    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(core_count())
        self._seen: set[str] = set()
        self._work: list[Future[None]] = []
        self._guard = threading.Lock()

    def compile(self, environment: Environment, paths: Iterable[str]) -> None:
        """In the background. The paths come from a script, so only the environment's own count."""
        roots = tuple(f"{entry.path}/" for entry in environment.entries)
        with self._guard:
            own = {p for p in paths if isinstance(p, str) and p.startswith(roots)} - self._seen
            self._seen |= own
            new = sorted(
                p for p in own if p.endswith(".py") and p.isprintable() and "/../" not in p
            )
            shares = min(core_count(), -(-len(new) // _FILES_WORTH_A_PROCESS))
            for share in range(shares):
                work = self._pool.submit(_compile, environment.python, new[share::shares])
                self._work.append(work)

    def get_ahead(self, environment: Environment) -> None:
        """Beside an environment's first import, compile what that import is sure to reach.

        The import then finds much of its bytecode ready.
        """
        packages = next(environment.base.path.glob("lib/python*/site-packages"), None)
        if packages and not (packages / "tensorflow" / "__pycache__").exists():
            found = (path for pattern in _ALWAYS_IMPORTED for path in packages.glob(pattern))
            with self._guard:
                new = [
                    p
                    for p in dict.fromkeys(map(str, found))
                    if p not in self._seen and "test" not in Path(p).name
                ]
                self._seen.update(new)
                if new:
                    self._work.append(self._pool.submit(_compile, environment.python, new))

    def wait(self) -> None:
        wait(list(self._work))

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)


def _compile(python: Path, paths: list[str]) -> None:
    # Bytecode only saves time, so a failure costs no cell. -S keeps packages' .pth code out.
    with contextlib.suppress(HarnessError):
        command: list[str | Path] = [python, "-I", "-S", "-m", "compileall", "-qq", "-i", "-"]
        run_command("Compiling bytecode", command, stdin="\n".join(paths))
