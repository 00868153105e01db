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
_WORTH_EMPTYING = 100_000
_CASE = REPOSITORY / "cases" / "tensorflow-40366"
_NOXFILE = """
import nox

@nox.session(python={python!r}, venv_backend="virtualenv")
def cell(session):
    session.install("--no-cache-dir", "--no-deps", "--requirement", {lock!r})
    session.run("python", {script!r})
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as top:
        for release in map(one_release, ("2.15", "latest")):
            rounds = [(_time_peer(release, top), *_time_ours(release, top)) for _ in range(_ROUNDS)]
            peer, verdict, end = map(statistics.median, zip(*rounds, strict=True))
            show(f"nox with pip, {release}", peer)
            show(f"tfrepro run, {release}, until it prints the verdict", verdict, peer)
            show(f"tfrepro run, {release}, until it ends", end, peer)


def _time_peer(release: Release, top: str) -> float:
    noxfile = _NOXFILE.format(
        python=release.python,
        lock=os.fspath(COMMITTED_LOCKS / Request(release).lock_path),
        script=os.fspath(_CASE / "mean_inside_run.py"),
    )
    with _settled_folder(top) as folder:
        (folder / "noxfile.py").write_text(noxfile)
        return timed([PYTHON, "-m", "nox"], folder)


def _time_ours(release: Release, top: str) -> tuple[float, float]:
    with _settled_folder(top) as folder:
        shutil.copytree(_CASE, folder / "cases" / _CASE.name)
        run = [*TFREPRO, "run", f"{_CASE.name}/mean-inside-run/default", f"--tf={release}"]
        return timed_answer(run, folder, {"TFREPRO_HOME": str(folder / "store")})


@contextlib.contextmanager
def _settled_folder(top: str) -> Iterator[Path]:
    """So that neither side pays for the other's gigabyte.

    Its files are emptied and not deleted: for a minute after many deletions, ext4 without a
    journal is slow to create files.
    """
    os.sync()
    folder = Path(tempfile.mkdtemp(dir=top))
    yield folder
    for path in folder.rglob("*"):
        if path.lstat().st_size > _WORTH_EMPTYING and path.is_file() and not path.is_symlink():
            path.write_bytes(b"")
