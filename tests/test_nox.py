"""The noxfile's sessions, on the stand-in TensorFlow."""

import json
import sys
from importlib.metadata import distribution

import pytest
from packaging.requirements import Requirement
from support.checkout import copy_harness
from support.workspace import REPOSITORY, Workspace

from tfrepro.host import missing_device
from tfrepro.releases import catalogue

CHECK = """
checks:
  main:
    script: main.py
    symptom: {raises: ValueError, message: a bug}
"""
BREAKS_IN_2_16 = """
import tensorflow as tf
if tf.__version__.startswith("2.16"):
    raise ValueError("a bug")
"""


@pytest.fixture
def project(workspace):
    copy_harness(workspace, ["2.15.0", "2.16.1", "2.17.0"])
    workspace.case("demo", CHECK, main=BREAKS_IN_2_16)
    return workspace


def nox(workspace, *arguments, status):
    """How each session ended, and the commands that nox ran."""
    path = workspace.folder / "nox.json"
    log = workspace.tfrepro("--report", path, *arguments, module="nox", status=status).stderr
    sessions = json.loads(path.read_text())["sessions"]
    commands = [line for line in log.splitlines() if " -m " in line and "failed" not in line]
    return [session["result"] for session in sessions], commands


def with_only_nox(workspace, folder):
    """Python can import only nox and what that requires."""
    folder.mkdir()
    wanted = [Requirement("nox")]
    for requirement in wanted:
        if requirement.marker is None or requirement.marker.evaluate():
            found = distribution(requirement.name)
            wanted += map(Requirement, found.requires or [])
            for top in {file.parts[0] for file in found.files} - {"..", "__pycache__"}:
                if not (folder / top).exists():
                    (folder / top).symlink_to(found.locate_file(top))
    (folder / "sitecustomize.py").write_text(
        f"import sys\nsys.path[:] = [p for p in sys.path if p.startswith({sys.base_prefix!r})"
        f" and 'site-packages' not in p] + [{str(folder)!r}]"
    )
    bare = Workspace(workspace.folder, workspace.env | {"PYTHONPATH": str(folder)})
    assert "No module named pytest" in bare.pytest(status=1).stderr
    return bare


def test_the_listing_is_clean_and_cpu_is_exactly_the_minors(workspace, tmp_path):
    bare = with_only_nox(workspace, tmp_path / "only nox")
    noxfile = ("--noxfile", REPOSITORY / "noxfile.py", "--list")
    minors = [release.label for release in catalogue().default]
    listed = bare.json(*noxfile, "-s", "cpu", module="nox")
    assert [each["session"] for each in listed] == [f"cpu({minor})" for minor in minors]
    assert [each["session"] for each in bare.json(*noxfile, "-t", "matrix", module="nox")] == [
        *(f"{device}({minor})" for device in ("cpu", "gpu", "tpu") for minor in minors),
        *("reported", "today", "nightly"),
    ]


def test_queued_sessions_share_a_run_and_each_ends_by_its_own_column(project):
    results, commands = nox(project, "-s", "cpu", status=1)
    assert results == ["success", "failed", "success"]
    assert len(commands) == 1
    assert "--tf=2.15,2.16,2.17,reported" in commands[0]

    # A column with nothing to do has nothing wrong.
    (project.results / "linux-x86_64" / "cpu" / "2.16.1.json").unlink()
    results, commands = nox(project, "-s", "cpu(2.17)", "cpu(2.16)", "--", "--changed", status=1)
    assert (results, len(commands)) == (["success", "failed"], 1)


def test_stopping_at_a_failure_stops_only_that_column(project):
    results, _ = nox(project, "-s", "cpu(2.16)", "cpu(2.17)", "--", "-x", status=1)
    assert results == ["failed", "success"]
    assert "linux-x86_64/cpu/2.17.0.json" in project.stored()


def test_a_run_that_breaks_fails_every_session(project):
    (project.cases / "demo" / "main.py").unlink()
    assert nox(project, "-s", "cpu", status=1)[0] == ["failed"] * 3


def test_reported_has_nothing_to_do_without_an_old_report(project):
    assert nox(project, "-s", "reported", status=0)[0] == ["success"]


@pytest.mark.parametrize("only_nox", [False, True])
@pytest.mark.parametrize("device", ["gpu", "tpu"])
def test_a_missing_device_is_a_skip_before_any_download(project, index, tmp_path, device, only_nox):
    if not missing_device(device):
        pytest.skip(f"this machine has a {device.upper()}")
    here = with_only_nox(project, tmp_path / "only nox") if only_nox else project
    log = here.tfrepro("-s", device, module="nox").stderr
    assert log.count(f"skipped: no {device.upper()}") == 3
    assert not index.requests
    assert not (project.folder / ".nox" / "harness").exists()


def test_with_only_nox_the_harness_gets_an_environment_of_its_own(project, tmp_path):
    bare = with_only_nox(project, tmp_path / "only nox")
    venv = project.folder / ".nox" / "harness"
    (venv / "bin").mkdir(parents=True)
    python = venv / "bin" / "python"
    python.write_text(f'#!/bin/sh\nPYTHONPATH=harness exec "{sys.executable}" "$@"')
    python.chmod(0o755)
    (venv / "pyproject.toml").write_bytes((project.folder / "pyproject.toml").read_bytes())
    printed = bare.tfrepro("-s", "report", "--", "--json", module="nox")
    assert f"{python} -m tfrepro report --json" in printed.stderr
    assert json.loads(printed.stdout)["summary"]["cases"] == 1
