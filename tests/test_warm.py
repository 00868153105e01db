"""The warm path: it is used, it looks like a fresh process, and it is never the last word."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from support.cases import ONE_RELEASE, TWO_RELEASES, checks, verdicts

from tfrepro.cases.document import Document
from tfrepro.cases.loader import build_case
from tfrepro.envs.shelf import LockShelf
from tfrepro.execute.execution import Execution
from tfrepro.execute.forkable import is_forkable
from tfrepro.execute.ledger import Ledger
from tfrepro.execute.memory import Memory
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Recorded
from tfrepro.releases import Spec
from tfrepro.results.folder import Results

OK = Observation(Kind.OK)
ABORT = Observation(Kind.SIGNAL, "SIGABRT")
BUG = Observation(Kind.EXCEPTION, "KeyError")


def row_of(script="", settings="symptom: {raises: KeyError}", **files):
    text = f"title: t\nchecks: {{a: {{script: a.py, {settings}}}}}"
    files = {f"{name}.py": code.encode() for name, code in (files | {"a": script}).items()}
    return build_case(Path("demo"), Document(Path("demo"), text), files).rows[0]


@pytest.mark.parametrize(
    ("script", "forkable"),
    [
        (
            '"""Doc."""\nimport os, numpy as np\nimport tensorflow as tf\nos.environ["A"] = "1"',
            True,
        ),
        ("from tensorflow.keras import layers", True),
        ("import os\nos.environ['A'] = '1'\nimport tensorflow", False),
        ("import torch\nimport tensorflow", False),
        ("import tensorflow\nimport gc", False),
        ("import tensorflow, sys\nprint(sys.modules)", False),
        ("import tensorflow\nfrom os import fork", False),
        ("import tensorflow\nfrom multiprocessing import Pool", False),
        ("def f():\n    import tensorflow", False),
        ("import tensorflow\n(", False),
    ],
)
def test_which_scripts_are_forked(script, forkable):
    assert is_forkable(row_of(script), 0) == forkable


@pytest.mark.parametrize(
    "settings", ["symptom: {memory: 1GB}", "symptom: {raises: KeyError}, repeat: 2"]
)
def test_growth_and_repeats_always_run_fresh(settings):
    assert not is_forkable(row_of("import tensorflow", settings), 0)


def ways(workspace, *options):
    """How the scripts ran whose word was final. Each prints its name and `tf.is_forked()`."""
    words = re.findall(
        r"(\w+) (True|False)\n", workspace.tfrepro("run", *options, "--output").stderr
    )
    return {name: "forked" if forked == "True" else "fresh" for name, forked in words}


@pytest.mark.parametrize(
    ("symptom", "failure"),
    [
        ("symptom: {signal: SIGABRT}", "os.abort()"),
        ("symptom: {log: oops}", "print('oops')"),
        ("symptom: {hang: true}, timeout: 0.5", "time.sleep(99)"),
    ],
)
def test_a_symptom_of_import_or_exit_is_forked_only_to_repeat_a_record(workspace, symptom, failure):
    def script(name, body):
        return f"import os, time\nprint({name!r}, tf.is_forked())\n{body}"

    bug = f"{symptom}, expect: {{bug: 2.12}}"
    checks(
        workspace,
        fails=(bug, script("fails", failure)),
        outside=(bug, script("outside", f"tf.is_forked() or {failure}")),
        passes=(symptom, script("passes", "")),
    )
    assert set(ways(workspace, ONE_RELEASE).values()) == {"fresh"}
    before = workspace.stored()
    expected = {"fails": "forked", "outside": "fresh", "passes": "forked"}
    assert ways(workspace, ONE_RELEASE) == expected
    assert set(ways(workspace, ONE_RELEASE, "--results", "empty").values()) == {"fresh"}
    said = workspace.tfrepro("audit", ONE_RELEASE).stdout
    assert said == "2 cells ran both forked and fresh; none differ.\n"
    # Another machine's record is no precedent.
    (workspace.folder.parent / "store" / "memory.json").unlink()
    assert set(ways(workspace, ONE_RELEASE).values()) == {"fresh"}
    assert workspace.stored() == before


def test_only_the_last_fresh_outcome_on_this_machine_is_a_precedent(tmp_path, monkeypatch):
    cell, memory = Cell(row_of(), Spec.parse("2.3").select()[0]), Memory(tmp_path / "memory")
    passed, crashed = (Record("same", "2027-01-02", (each,)) for each in (OK, ABORT))
    for record, warm in [(passed, False), (crashed, False), (passed, True)]:
        memory.note(cell, Execution(record, warm=warm))
    memory.save()
    memory = Memory(tmp_path / "memory")
    assert (passed in memory, crashed in memory) == (False, True)
    monkeypatch.setattr("tfrepro.execute.memory.machine_traits", lambda: "another")
    assert crashed not in memory


def test_a_stale_record_is_no_precedent(tmp_path):
    cell = Cell(row_of(settings="symptom: {signal: SIGABRT}"), Spec.parse("2.3").select()[0])
    results, seen = Results(tmp_path), Record(cell.fingerprint(LockShelf()), "2027-01-02", (OK,))
    results.update(cell.column, {cell.row.key: replace(seen, fingerprint="stale")})
    ledger = Ledger([cell], Recorded(results, LockShelf()), [], seen_fresh=[seen])
    assert not ledger.may_fork(cell)
    assert ledger.add(cell, Execution(seen, warm=True)) == ([], [cell])


def test_a_helper_module_counts_as_the_script_does():
    assert not is_forkable(row_of("import tensorflow, helper", helper="import gc"), 0)


def test_cells_are_forked_by_default_and_never_with_fresh(workspace):
    tell = "print('forked' if tf.is_forked() else 'fresh')"
    checks(workspace, a=tell, b=tell)
    assert workspace.tfrepro("run", ONE_RELEASE, "--output").stderr.count("forked") == 2
    assert "forked" not in workspace.tfrepro("run", ONE_RELEASE, "--output", "--fresh").stderr
    through_xdist = workspace.pytest("cases", "-n2", "-rP", ONE_RELEASE).stdout
    assert through_xdist.count("\nforked\n") == 2


def test_what_only_a_fork_does_is_not_recorded_but_the_audit_finds_it(workspace):
    checks(workspace, differs="1 / (not tf.is_forked())", same="")
    assert verdicts(workspace.cells("run", ONE_RELEASE)) == {"differs": "pass", "same": "pass"}
    before = workspace.stored()
    stdout = workspace.tfrepro("audit", ONE_RELEASE, status=1).stdout
    assert "Differs: demo/differs on 2.12.0" in stdout
    assert "2 cells ran both forked and fresh; 1 differ" in stdout
    assert workspace.stored() == before


def test_a_fork_looks_like_a_fresh_process(workspace):
    look = """
    import os, sys, tempfile, threading, time, __main__
    print(sys.argv, sys.path[0], __name__, __main__.__file__, tempfile.gettempdir(), os.listdir())
    print(repr(sys.stdin.read()), sorted(os.environ), sorted(globals()), os.listdir("/tmp"))
    threading.Thread(target=lambda: (time.sleep(0.1), print("late"))).start()
    sys.exit("so long")
    """
    exit_1 = "symptom: {raises: KeyError}, expect: {other: {message: exit status 1}}"
    checks(workspace, a=(exit_1, look), b=(exit_1, "print(tf.is_forked())\nexit(1)"))
    workspace.tfrepro("envs", ONE_RELEASE)
    warm, fresh = (
        workspace.tfrepro("run", ONE_RELEASE, "--output", *f).stderr for f in ([], ["--fresh"])
    )
    assert "late" in fresh
    assert warm != fresh == warm.replace("True", "False")


def test_a_dead_warm_server_costs_no_cell(workspace):
    wait = "import time\ntime.sleep(99 if tf.is_forked() else 0)"
    checks(workspace, a=wait, b=wait)
    with workspace.start("run", ONE_RELEASE) as run:
        workspace.wait_for_guests(run, 4)[0].kill()
        assert run.wait(60) == 0
    assert set(verdicts(workspace.cells("report")).values()) == {"pass"}


class Book:
    """A ledger for one row on 2.3, 2.4 and 2.5, with nothing recorded."""

    def __init__(self, folder, expect):
        row = row_of(settings=f"symptom: {{raises: KeyError}}, expect: {expect}")
        self.cells = [Cell(row, release) for release in Spec.parse("2.3..2.5").select()]
        self.results = Results(folder)
        self.ledger = Ledger(self.cells, Recorded(self.results, LockShelf()), [])

    def add(self, number, observation, warm):
        """The numbers of the cells that are now final, and of those to run again."""
        cell = self.cells[number]
        record = Record(cell.fingerprint(LockShelf()), "d", (observation,))
        final, again = self.ledger.add(cell, Execution(record, warm=warm))
        self.last = final
        return sorted(self.cells.index(o.judged.cell) for o in final), list(
            map(self.cells.index, again)
        )


def test_both_sides_of_a_new_boundary_are_confirmed_before_they_count(tmp_path):
    book = Book(tmp_path, "{}")
    assert book.add(0, OK, warm=True) == ([], [])
    assert book.add(1, OK, warm=True) == ([0], [])
    assert book.add(2, BUG, warm=True) == ([], [2])
    assert book.add(2, BUG, warm=False) == ([2], [1])
    assert book.add(1, OK, warm=False) == ([1], [])


def test_a_boundary_that_the_case_states_is_confirmed_too(tmp_path):
    book = Book(tmp_path, "{bug: 2.5}")
    steps = [book.add(number, seen, warm=True) for number, seen in enumerate([OK, OK, BUG])]
    assert steps == [([], []), ([0], []), ([], [1])]
    assert book.add(1, OK, warm=False) == ([1], [2])
    assert book.add(2, BUG, warm=False) == ([2], [])


def test_a_boundary_is_confirmed_once_for_a_store(workspace):
    script = "print('forked' * tf.is_forked())\n1 / (tf.__version__ > '2.13')"
    settings = "symptom: {raises: ZeroDivisionError}, expect: {bug: 2.12}"
    checks(workspace, a=(settings, script), b="")
    runs = (workspace.tfrepro("run", TWO_RELEASES, "--output", "--results", name) for name in "xy")
    assert [run.stderr.count("forked\n") for run in runs] == [0, 2]


def test_a_timeout_counts_only_without_the_load(tmp_path):
    book = Book(tmp_path, "{}")
    assert book.add(0, Observation(Kind.TIMEOUT), warm=False) == ([], [])
    assert list(book.ledger.take_suspects()) == book.cells[:1]
    assert book.add(0, OK, warm=False) == ([0], [])
    assert book.last[0].judged.verdict == "pass"


@pytest.mark.parametrize(
    ("settings", "was", "now", "again"),
    [
        ("symptom: {raises: KeyError}, workers: 2", None, ABORT, True),
        ("symptom: {raises: KeyError}, workers: 2", OK, replace(BUG, type="Unavailable"), True),
        ("symptom: {raises: KeyError}, workers: 2", OK, BUG, False),
        ("symptom: {raises: KeyError}", OK, ABORT, True),
        ("symptom: {raises: KeyError}", None, ABORT, False),
        ("symptom: {signal: SIGABRT}", OK, ABORT, False),
    ],
)
def test_a_lost_race_counts_only_without_the_load(tmp_path, settings, was, now, again):
    cell, results = (
        Cell(row_of(settings=settings), Spec.parse("2.3").select()[0]),
        Results(tmp_path),
    )
    seen = Record(cell.fingerprint(LockShelf()), "2027-01-02", (now,))
    if was:
        results.update(cell.column, {cell.row.key: replace(seen, observations=(was,))})
    ledger = Ledger([cell], Recorded(results, LockShelf()), [])
    final, _ = ledger.add(cell, Execution(seen))
    assert (not final, bool(ledger.take_suspects())) == (again, again)
    if again:
        assert ledger.add(cell, Execution(seen))[0][0].to_store == seen


def test_a_race_once_caught_stays_caught(tmp_path):
    row = row_of(settings="symptom: {raises: KeyError}, repeat: 3")
    cell, results = Cell(row, Spec.parse("2.3").select()[0]), Results(tmp_path)
    missed = Record(cell.fingerprint(LockShelf()), "2", (replace(OK, count=3),))
    results.update(cell.column, {row.key: replace(missed, observations=(OK, OK, BUG), caught=True)})
    (outcome,), _ = Ledger([cell], Recorded(results, LockShelf()), []).add(cell, Execution(missed))
    assert (outcome.judged.verdict, outcome.to_store) == ("bug", None)


def test_the_collector_is_spared_only_where_the_script_cannot_tell(workspace):
    looks = "import gc\nassert gc.isenabled() and not gc.get_freeze_count()"
    # Through a name that the check for forking does not know.
    unaware = (
        "import pydoc\ngc = pydoc.locate('gc')\nassert gc.isenabled() and gc.get_freeze_count()"
    )
    at_exit = ("symptom: {signal: SIGABRT}", unaware.replace("and gc", "and not gc"))
    checks(workspace, looks=looks, unaware=unaware, signal=at_exit)
    assert set(verdicts(workspace.cells("run", ONE_RELEASE, "--fresh")).values()) == {"pass"}


def test_a_spared_collector_still_destroys_tensorflows_objects_at_exit(workspace, index):
    crashes_at_exit = """
import os
__version__ = "2.12.0"
class Cycle:
    def __del__(self, abort=os.abort): abort()
cycle = Cycle()
cycle.own = cycle
"""
    index.add("tensorflow-cpu", "2.12.0", {"tensorflow/__init__.py": crashes_at_exit})
    checks(workspace, a="")
    (cell,) = workspace.cells("run", ONE_RELEASE, status=1).values()
    assert cell["observed"]["type"] == "SIGABRT"


def test_a_scripts_garbage_goes_before_the_modules_do(workspace):
    script = """
    import sys
    tell = lambda _: print("imports work:", bool(sys.path))
    cycle = type("Cycle", (), {"__del__": tell})()
    cycle.own = cycle
    del cycle
    """
    checks(workspace, a=script)
    assert "imports work: True" in workspace.tfrepro("run", ONE_RELEASE, "--output").stderr
