"""`.ci/run` on a bare machine, whose programs only note how they were called."""

import shutil
import subprocess

import pytest
from support.workspace import REPOSITORY

NOTES_ITS_CALL = '#!/bin/sh\ncall="${0##*/} $*"; echo "$call"; [ "$call" != "$FAILING" ]\n'


@pytest.mark.parametrize(
    ("failing", "status"),
    [("", 0), ("apt-get -qq update", 0), ("nox -s tests", 1), ("nox -s lint", 1)],
)
def test_it_runs_every_check_and_fails_if_one_does(tmp_path, failing, status):
    shutil.copytree(REPOSITORY / ".ci", tmp_path / ".ci")
    programs = tmp_path / ".venv" / "bin"
    programs.mkdir(parents=True)
    stand_ins = dict.fromkeys(("apt-get", "git", "nox", "pip", "python3"), NOTES_ITS_CALL)
    for name, text in (stand_ins | {"sudo": '#!/bin/sh\nshift; exec "$@"\n'}).items():
        (programs / name).write_text(text)
        (programs / name).chmod(0o755)
    for name in ("dirname", "env"):
        (programs / name).symlink_to(shutil.which(name))

    done = subprocess.run(
        [shutil.which("bash"), tmp_path / ".ci" / "run"],
        env={"PATH": programs, "FAILING": failing},
        capture_output=True,
        text=True,
    )

    calls = done.stdout.splitlines()
    assert (done.returncode, calls[-2:]) == (status, ["nox -s tests", "nox -s lint"])
    installed = "apt-get -qq install --no-install-recommends chromium" in calls
    assert installed == ("Could not install chromium" not in done.stderr) == ("apt" not in failing)
