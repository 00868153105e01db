"""From an empty store to the first verdict, beside nox with pip and the same pins."""

import contextlib
import os
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import PYTHON, REPOSITORY, TFREPRO, show, timed, timed_answer
from tfrepro.envs.lock import Request
from tfrepro.envs.shelf import COMMITTED_LOCKS
from tfrepro.releases import Release, one_release

_ROUNDS = 5
_CASE = REPOSITORY / "cases" / "tensorflow-40366"
_NOXFILE = """
import nox

@nox.session(python={python!r}, venv_backend="virtualenv")
def cell(session):
    session.install("--no-cache-dir", "--no-deps", "--requirement", {lock!r})
    session.run("python", {script!r})
"""


def main() -> None:
    for release in map(one_release, ("2.15", "latest")):
        rounds = [(_time_peer(release), *_time_ours(release)) for _ in range(_ROUNDS)]
        peer, verdict, end = map(statistics.median, zip(*rounds, strict=True))
        show(f"nox with pip, {release}", peer)
        show(f"tfrepro run, {release}, until it prints the verdict", verdict, peer)
        show(f"tfrepro run, {release}, until it ends", end, peer)


def _time_peer(release: Release) -> float:
    noxfile = _NOXFILE.format(
        python=release.python,
        lock=os.fspath(COMMITTED_LOCKS / Request(release).lock_path),
        script=os.fspath(_CASE / "mean_inside_run.py"),
    )
    with _settled_folder() as folder:
        (folder / "noxfile.py").write_text(noxfile)
        return timed([PYTHON, "-m", "nox"], folder)


def _time_ours(release: Release) -> tuple[float, float]:
    with _settled_folder() as folder:
        shutil.copytree(_CASE, folder / "cases" / _CASE.name)
        run = [*TFREPRO, "run", f"{_CASE.name}/mean-inside-run/default", f"--tf={release}"]
        return timed_answer(run, folder, {"TFREPRO_HOME": str(folder / "store")})


@contextlib.contextmanager
def _settled_folder() -> Iterator[Path]:
    """So that neither side pays for writing out, or deleting, the other's gigabyte."""
    os.sync()
    with tempfile.TemporaryDirectory() as name:
        yield Path(name)
