"""The matrix and the project's checks. `nox --list` names the sessions."""

import importlib.util
import json
import shutil
import sys
import tempfile
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import nox

ROOT = Path(__file__).resolve().parent
sys.path.append(str(ROOT / "harness"))

# It needs only the standard library, so nox need not have the harness installed.
from tfrepro.releases import REPORTED, Spec, catalogue  # noqa: E402

sys.path.pop()

nox.options.default_venv_backend = "none"

MINORS = [release.label for release in catalogue().default]

# What a run that served several sessions found: for each column, its cells, or None if it broke.
_finished: dict[tuple[str, str], list[dict[str, Any]] | None] = {}


@nox.session(default=False)
@nox.parametrize("tf", MINORS, ids=MINORS)
def cpu(session: nox.Session, tf: str) -> None:
    """Run every case on one TensorFlow release. Arguments after -- go to pytest."""
    _matrix(session, "cpu", tf)


@nox.session(default=False)
def reported(session: nox.Session) -> None:
    """Run the cases that were reported before 2.3 on those releases. `-s cpu` includes this."""
    _pytest_cases(session, "cpu", REPORTED)


@nox.session(default=False)
def report(session: nox.Session) -> None:
    """Print the recorded table."""
    session.run(_python(session), "-m", "tfrepro", "report", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types, the direction of imports and the workflows."""
    python = _python(session)
    session.run(python, "-m", "ruff", "check")
    session.run(python, "-m", "ruff", "format", "--check")
    session.run(python, "-m", "mypy")
    programs = Path(python).parent
    if "importlinter" in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]:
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
    if (device, tf) not in _finished:
        columns = [tf, *_queued_columns(session, device)]
        if len(columns) == 1:
            _pytest_cases(session, device, tf)
            return
        _finished.update(_run_together(session, device, columns))
    cells = _finished[device, tf]
    if cells is None:
        session.error("pytest did not finish this column: see above")
    if wrong := sum(cell["unexpected"] or cell["verdict"] == "error" for cell in cells):
        session.error(f"{wrong} cells are unexpected or errors: see above")


def _queued_columns(session: nox.Session, device: str) -> list[str]:
    # nox has no public view of its queue. Under --parallel, each session's is empty.
    sessions = session._runner.manifest.list_all_sessions()
    return [
        runner.func.call_spec["tf"]  # type: ignore[attr-defined]
        for runner, is_queued in sessions
        if is_queued and runner.name == device
    ]


def _run_together(
    session: nox.Session, device: str, columns: list[str]
) -> dict[tuple[str, str], list[dict[str, Any]] | None]:
    is_full = device == "cpu" and set(columns) >= set(MINORS)
    spec = ",".join([*columns, REPORTED] if is_full else columns)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "cells.json")
        try:
            _pytest_cases(session, device, spec, f"--tf-json={path}")
        except nox.command.CommandFailed:
            cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
        else:
            return {(device, column): [] for column in columns}
    if not any(cell["unexpected"] or cell["verdict"] == "error" for cell in cells):
        cells = []
    # The older releases of a full run count with its first column.
    labels = {Spec.parse(column).select()[0].name: column for column in columns}
    return {
        (device, column): [c for c in cells if labels.get(c["column"], columns[0]) == column]
        or None
        for column in columns
    }


def _pytest_cases(session: nox.Session, device: str, spec: str, *options: str) -> None:
    # No -n: the scheduler uses every core by itself.
    arguments = ["cases", "-q", f"--tf={spec}", f"--tf-device={device}", *options]
    session.run(_python(session), "-m", "pytest", *arguments, *session.posargs)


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
