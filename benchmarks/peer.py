"""What a careful user would write: pytest-xdist on all cores, and a subprocess for each cell."""

import json
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.timing import PYTHON, timed
from tfrepro.envs.environments import Environments
from tfrepro.envs.store import Store
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.cell import Cell, gpus_named

_TESTS = """
import json, os, pathlib, subprocess
import pytest

CELLS = json.loads(pathlib.Path(__file__).with_name("cells.json").read_text())
WITH_DEVICES = '''
import runpy, sys, tensorflow as tf
from tensorflow.python.eager import context
context.context()._config = tf.compat.v1.ConfigProto(device_count={"CPU": int(sys.argv[2])})
runpy.run_path(sys.argv[1], run_name="__main__")
'''

@pytest.mark.parametrize("cell", CELLS)
def test_cell(cell, tmp_path):
    script = [cell["script"]]
    if cell["devices"] > 1:
        script = ["-c", WITH_DEVICES, *script, str(cell["devices"])]
    env = os.environ | cell["env"] | {"NO_GCE_CHECK": "true", "HOME": str(tmp_path)}
    for _ in range(cell["repeat"]):
        try:
            done = subprocess.run(
                [cell["python"], *script], cwd=tmp_path, env=env, capture_output=True,
                timeout=cell["timeout"],
            )
        except subprocess.TimeoutExpired:
            assert cell["may_fail"]
        else:
            assert cell["may_fail"] or done.returncode == 0, done.stderr[-2000:]
"""


def peer_can_run(cell: Cell) -> bool:
    """One process, with no stand-in for GPUs and no watch on its memory."""
    step, *more = cell.row.steps
    special = step.workers or step.launcher or gpus_named(cell.row) or cell.row.symptom.memory
    return not (cell.skip_reason or more or special)


def time_peer(cells: Sequence[Cell], results: Path) -> float:
    """In tfrepro's own environments, which must have run these cells and so have bytecode."""
    environments = Environments(Store.from_environment(), [results / "locks"])
    described = []
    for cell in cells:
        (runtime,) = cell.runtimes
        with environments.use(runtime.request) as environment:
            layers = ":".join(str(layer.path) for layer in environment.layers)
        described.append(
            {
                "python": str(environment.python),
                "env": dict(runtime.env) | {"PYTHONPATH": layers},
                "script": str(cell.row.case.folder.resolve() / cell.row.steps[0].script),
                "devices": cell.devices,
                "repeat": cell.row.check.repeat,
                # Its clock includes the import.
                "timeout": cell.row.check.timeout + 3,
                "may_fail": cell.expectation.verdict is not Verdict.PASS,
            }
        )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "cells.json").write_text(json.dumps(described))
        Path(folder, "test_peer.py").write_text(_TESTS)
        return timed([PYTHON, "-m", "pytest", "-q", "-n", "auto", "-p", "no:tfrepro"], Path(folder))
