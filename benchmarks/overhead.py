"""What the harness itself costs: for one cell, for --help, and for large tables."""

import tempfile
from pathlib import Path

from benchmarks.synthetic import write_project
from benchmarks.timing import TFREPRO, show, timed
from tfrepro.envs.environments import Environments
from tfrepro.envs.lock import Request
from tfrepro.envs.store import Store
from tfrepro.releases import one_release

_CASE = "title: One\nchecks: {one: {script: one.py, symptom: {raises: ValueError}}}\n"
_SCRIPT = "import tensorflow as tf\n\nassert int(tf.reduce_sum(tf.range(4))) == 6\n"


def main() -> None:
    show("tfrepro --help", timed([*TFREPRO, "--help"], runs=9))
    _one_cell()
    for cases, runs in ((250, 3), (2500, 1)):
        with tempfile.TemporaryDirectory() as name:
            write_project(Path(name), cases)
            for arguments in (["run", "--changed"], ["report", "--json"]):
                seconds = timed([*TFREPRO, *arguments], Path(name), runs=runs)
                show(f"{' '.join(arguments)}, {cases} cases on every release", seconds)


def _one_cell() -> None:
    with (
        tempfile.TemporaryDirectory() as name,
        Environments(Store.from_environment()).use(Request(one_release("2.15"))) as environment,
    ):
        case = Path(name, "cases", "one")
        case.mkdir(parents=True)
        (case / "case.yaml").write_text(_CASE)
        (case / "one.py").write_text(_SCRIPT)
        run = [*TFREPRO, "run", "--tf=2.15"]
        timed(run, Path(name))
        show("python script.py", timed([environment.python, "one.py"], case, runs=5))
        show("tfrepro run, that one cell", timed(run, Path(name), runs=5))
