"""The matrix and the project's checks. `nox --list` names the sessions."""

import ctypes
import importlib.util
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import nox

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT / "harness"))

# These need only the standard library, so nox need not have the harness installed.
from tfrepro.host import missing_device  # noqa: E402
from tfrepro.releases import NIGHTLY, REPORTED, TODAY, catalogue, one_release  # noqa: E402

del sys.path[0]

nox.options.default_venv_backend = "none"

MINORS = [release.label for release in catalogue().default]

_NOTHING_COLLECTED = 5
_STOPS_EARLY = re.compile(r"-[lqsv]*x|--exitfirst|--maxfail")
# What a run that served several sessions found: for each column, what is wrong with it, if any.
_finished: dict[tuple[str, str], str] = {}

# The scheduled workflow makes one job of each session with this tag.
column = nox.session(default=False, tags=["matrix"])
each_minor = nox.parametrize("tf", MINORS, ids=MINORS)


@column
@each_minor
def cpu(session: nox.Session, tf: str) -> None:
    """Run every case on one TensorFlow release. Arguments after -- go to pytest."""
    _matrix(session, "cpu", tf)


@column
@each_minor
def gpu(session: nox.Session, tf: str) -> None:
    """The same on this machine's GPU. Skipped if it has none."""
    _matrix(session, "gpu", tf)


@column
@each_minor
def tpu(session: nox.Session, tf: str) -> None:
    """The same on this machine's TPU. Skipped if it has none."""
    _matrix(session, "tpu", tf)


@column
def reported(session: nox.Session) -> None:
    """Run the cases that were reported before 2.3 on those releases. `-s cpu` includes this."""
    _pytest_cases(session, "cpu", REPORTED, may_be_empty=True)


@column
def today(session: nox.Session) -> None:
    """Run every case on the newest release with today's dependencies, such as a new Keras."""
    _pytest_cases(session, "cpu", TODAY)


@column
def nightly(session: nox.Session) -> None:
    """Run every case on the newest nightly build."""
    _pytest_cases(session, "cpu", NIGHTLY)


@nox.session(default=False)
def report(session: nox.Session) -> None:
    """Write the site into site/. Arguments go to `tfrepro report` instead."""
    arguments = session.posargs or ["--out", "site"]
    session.run(_python(session), "-m", "tfrepro", "report", *arguments)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types, the direction of imports and the workflows."""
    python = _python(session)
    session.run(python, "-m", "ruff", "check")
    session.run(python, "-m", "ruff", "format", "--check")
    session.run(python, "-m", "mypy")
    programs = Path(python).parent
    session.run(programs / "lint-imports", "--no-cache")
    session.run(programs / "zizmor", "--offline", "--quiet", "--strict-collection", ".github")
    shellcheck = _conda_tool(session, "shellcheck")
    session.run(shellcheck, ".ci/run")
    session.run(_conda_tool(session, "actionlint"), "-shellcheck", shellcheck)


@nox.session
def tests(session: nox.Session) -> None:
    """Test the harness, also on a few real TensorFlow releases. Arguments go to pytest."""
    session.run(_python(session), "-m", "pytest", "-n", "auto", *session.posargs)


@nox.session(default=False)
def bench(session: nox.Session) -> None:
    """Time tfrepro beside its peers. Arguments name the benchmarks."""
    session.run(_python(session), "-m", "benchmarks", *session.posargs)


def _matrix(session: nox.Session, device: str, tf: str) -> None:
    """The first session runs the columns of those queued after it too.

    One run builds and imports the next release while this one's cells run, and prints one table.
    """
    if reason := _missing_device(session, device):
        session.skip(reason)
    if (device, tf) not in _finished:
        columns = [tf, *_queued_columns(session, device)]
        is_full = device == "cpu" and set(columns) >= set(MINORS)
        # A run that stops at a failure would leave the other columns half done.
        if len(columns) == 1 or any(map(_STOPS_EARLY.match, session.posargs)):
            _pytest_cases(session, device, f"{tf},{REPORTED}" if is_full else tf)
            return
        problems = _run_together(session, device, columns, with_reported=is_full)
        _finished.update({(device, each): problems.get(each, "") for each in columns})
    if problem := _finished[device, tf]:
        session.warn(f"{problem}: see above")
        # So that it has "failed", as it would alone. session.error would call it "aborted".
        raise nox.command.CommandFailed(problem)


def _missing_device(session: nox.Session, device: str) -> str:
    if device != "gpu" or importlib.util.find_spec("pynvml"):
        return missing_device(device)
    # Only the harness can ask the driver, and it is not worth installing where there is none.
    try:
        ctypes.CDLL("libnvidia-ml.so.1")
    except OSError:
        return "no GPU: NVIDIA's driver is not installed"
    return str(json.loads(_output(session, "-m", "tfrepro", "devices", "--json"))["gpu"]["reason"])


def _queued_columns(session: nox.Session, device: str) -> list[str]:
    # nox has no public view of its queue. Under --parallel, each session's is empty.
    sessions = session._runner.manifest.list_all_sessions()
    return [
        runner.func.call_spec["tf"]  # type: ignore[attr-defined]
        for runner, is_queued in sessions
        if is_queued and runner.name == device
    ]


def _run_together(
    session: nox.Session, device: str, columns: list[str], *, with_reported: bool
) -> dict[str, str]:
    """What is wrong, for each column with a problem."""
    spec = ",".join([*columns, REPORTED] if with_reported else columns)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.json")
        try:
            _pytest_cases(session, device, spec, f"--tf-json={path}")
        except nox.command.CommandFailed:
            cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
        else:
            return {}
    labels = {one_release(each).name: each for each in columns}
    # The older releases of a full run count with its first column.
    wrong = Counter(
        labels.get(cell["column"], columns[0])
        for cell in cells
        if cell["unexpected"] or cell["verdict"] == "error"
    )
    if not wrong:
        return dict.fromkeys(columns, "pytest failed, and not because of a cell")
    return {each: f"{count} of its cells unexpected or in error" for each, count in wrong.items()}


def _pytest_cases(
    session: nox.Session, device: str, spec: str, *options: str, may_be_empty: bool = False
) -> None:
    # No -n: the scheduler uses every core by itself.
    arguments = ["cases", "-q", f"--tf={spec}", f"--tf-device={device}", *options]
    fine = [0, _NOTHING_COLLECTED] if may_be_empty else [0]
    session.run(_python(session), "-m", "pytest", *arguments, *session.posargs, success_codes=fine)


def _conda_tool(session: nox.Session, name: str) -> str:
    """The program on PATH, else conda-forge's build of it, which is kept in the store."""
    if path := shutil.which(name):
        return path
    if sys.platform != "linux":
        session.error(f"{name} is not on PATH, and is fetched on Linux only: install it")
    code = (
        "from tfrepro.envs.conda import conda_tool; from tfrepro.envs.store import Store;"
        f" print(conda_tool({name!r}, {name!r}, Store.from_environment()))"
    )
    return _output(session, "-c", code)


def _output(session: nox.Session, *arguments: str) -> str:
    printed = session.run(_python(session), *arguments, silent=True, stderr=None, log=False)
    return str(printed).strip()


def _python(session: nox.Session) -> str:
    """nox's own Python if this checkout is installed there, else one that is set up for it."""
    if _is_installed_here():
        return sys.executable
    venv = ROOT / ".nox" / "harness"
    python, stamp = str(venv / "bin" / "python"), venv / "pyproject.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != wanted:
        session.run(sys.executable, "-m", "venv", "--clear", str(venv))
        session.run(python, "-m", "pip", "install", "--quiet", "--editable", ".[dev]")
        stamp.write_bytes(wanted)
    return python


@cache
def _is_installed_here() -> bool:
    on_path = any(Path(entry).resolve() == ROOT / "harness" for entry in sys.path)
    return on_path and all(map(importlib.util.find_spec, ("xdist", "ruff", "mypy")))
