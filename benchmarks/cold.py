"""From an empty store to the first verdict, beside nox with pip and the same pins."""

import os
import shutil
import tempfile
from pathlib import Path

from benchmarks.timing import PYTHON, REPOSITORY, TFREPRO, show, timed
from tfrepro.envs.lock import Request
from tfrepro.envs.shelf import COMMITTED_LOCKS
from tfrepro.releases import one_release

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
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            noxfile = _NOXFILE.format(
                python=release.python,
                lock=os.fspath(COMMITTED_LOCKS / Request(release).lock_path),
                script=os.fspath(_CASE / "mean_inside_run.py"),
            )
            (folder / "noxfile.py").write_text(noxfile)
            peer = timed([PYTHON, "-m", "nox"], folder)
            show(f"nox with pip, {release}", peer)
            shutil.rmtree(folder / ".nox")
            shutil.copytree(_CASE, folder / "cases" / _CASE.name)
            run = [*TFREPRO, "run", f"{_CASE.name}/mean-inside-run/default", f"--tf={release}"]
            ours = timed(run, folder, {"TFREPRO_HOME": str(folder / "store")})
            show(f"tfrepro run, {release}", ours, peer)
