"""108 cells: nine short scripts, three times each, on four releases."""

import json
import resource
import shutil
import statistics
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.peer import time_peer
from benchmarks.timing import PYTHON, REPOSITORY, TFREPRO, show, timed
from tfrepro.cases.case import Row
from tfrepro.envs.environments import Environments
from tfrepro.envs.lock import Request
from tfrepro.envs.store import Store
from tfrepro.execute.scheduler import Run
from tfrepro.host import core_count
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.plan import plan
from tfrepro.matrix.project import Project
from tfrepro.releases import Spec

RELEASES = Spec.parse("2.3,2.10,2.15,2.22")

_ROUNDS = 3
_ROWS = [
    "tensorflow-40366/save/default",
    "tensorflow-40366/mean-outside-run/default",
    "tensorflow-40366/mean-inside-run/default",
    "recommenders-138/summary/default",
    "recommenders-138/embedding-fit",
    "sonnet-215/all-reduce",
    "sonnet-215/zero-gradients",
    "tensorflow-31852/even-batch",
]
_FIT_AND_CHECKPOINT = b"""
import numpy as np
import tensorflow as tf

model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
model.compile("sgd", "mse")
model.fit(np.ones((4, 2), "float32"), np.ones((4, 1), "float32"), verbose=0)
checkpoint = tf.train.Checkpoint(weights=[tf.Variable(w) for w in model.get_weights()])
checkpoint.restore(checkpoint.save("checkpoint")).assert_consumed()
"""


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        _write_project(folder)
        project = Project(folder / "cases")
        cells = plan(project.rows(), RELEASES)
        spec, sessions = f"--tf={RELEASES}", [f"cpu({r.label})" for r in RELEASES.select()]
        # Builds the environments and their bytecode.
        timed([*TFREPRO, "run", spec], folder)
        peer = time_peer(cells, project.results.folder)
        show(f"pytest-xdist, a process for each of {len(cells)} cells", peer)
        commands = {
            "tfrepro run": [*TFREPRO, "run", spec],
            "pytest cases -n auto": [PYTHON, "-m", "pytest", "cases", "-n", "auto", spec],
            "nox": [PYTHON, "-m", "nox", "-s", *sessions],
        }
        times = defaultdict(list)
        for title, command in [*commands.items()] * _ROUNDS:
            shutil.rmtree(project.results.folder)
            times[title].append(timed(command, folder, {"PYTHONPATH": str(folder / "harness")}))
        for title, seconds in times.items():
            show(title, statistics.median(seconds), peer)
        show("the limit: CPU time of imports and cells / cores", _cpu_limit(cells, project), peer)


def _cpu_limit(cells: list[Cell], project: Project) -> float:
    with Run(cells, project.results) as run:
        seconds = sum(each.execution.cpu_seconds for each in run.wait() if each.execution)
    environments = Environments(Store.from_environment())
    for release in RELEASES.select():
        with environments.use(Request(release)) as environment:
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            timed([environment.python, "-c", "import os, tensorflow; os._exit(0)"])
            seconds += sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return seconds / core_count()


def _write_project(folder: Path) -> None:
    """A copy of the project, for nox's sake, whose cases have one check each."""
    shutil.copytree(REPOSITORY / "harness", folder / "harness")
    shutil.copy(REPOSITORY / "noxfile.py", folder)
    checks = [_alone(row) for row in Project(REPOSITORY / "cases").rows(_ROWS)]
    checks.append(({"symptom": {"raises": "ValueError"}}, _FIT_AND_CHECKPOINT))
    for number, (check, script) in enumerate(checks * 3):
        case = folder / "cases" / f"case-{number}"
        case.mkdir(parents=True)
        (case / "script.py").write_bytes(script)
        text = {"title": case.name, "checks": {"main": {"script": "script.py", **check}}}
        (case / "case.yaml").write_text(json.dumps(text))


def _alone(row: Row) -> tuple[dict[str, object], bytes]:
    expect: dict[str, list[dict[str, object]]] = {"bug": [], "other": []}
    for release in RELEASES.select():
        expected = Cell(row, release).expectation
        if expected.where and expected.verdict is not Verdict.PASS:
            failure = expected.where.model_dump(include={"raises", "message"}, exclude_unset=True)
            expect[expected.verdict].append({"tf": release.label, **failure})
    symptom = row.symptom.model_dump(exclude_unset=True)
    check = {"devices": row.check.devices, "symptom": symptom, "expect": expect}
    return check, row.files[row.check.script]
