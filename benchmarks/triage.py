"""`try` on every default release against a plain loop, and `reduce` on a 100-line script."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.timing import REPOSITORY, TFREPRO, show, timed
from tfrepro.host import core_count

TRAINING = REPOSITORY / "benchmarks" / "training.py.txt"
# It needs no harness to have two devices, so both sides do the same work.
SCRIPT = """\
import tensorflow as tf

cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
strategy = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
with strategy.scope():
    mean = tf.keras.metrics.Mean()
strategy.run(lambda: mean.update_state(3.0))
assert float(mean.result()) == 3.0
"""


def main() -> None:
    compare_try()
    time_reduce()


def compare_try() -> None:
    envs = json.loads(subprocess.check_output([*TFREPRO, "envs", "--tf", "all", "--json"]))["envs"]
    with tempfile.TemporaryDirectory() as folder:
        script = Path(folder, "repro.py")
        script.write_text(SCRIPT)
        quiet = {"PYTHONDONTWRITEBYTECODE": "1", "NO_GCE_CHECK": "true", "HOME": folder}
        loops, tries = [], []
        # In turn, and by their medians, so that neither side alone pays for a cold page cache.
        for _ in range(3):
            tries.append(timed([*TFREPRO, "try", script], cwd=Path(folder)))
            start = time.perf_counter()
            with ThreadPoolExecutor(core_count()) as pool:
                list(pool.map(lambda env: timed([env["python"], script], env=quiet), envs))
            loops.append(time.perf_counter() - start)
    loop, ours = statistics.median(loops), statistics.median(tries)
    show(f"plain loop over {len(envs)} releases, one process a core", loop)
    show("tfrepro try", ours, loop)


def time_reduce() -> None:
    start = time.perf_counter()
    reduced = subprocess.check_output([*TFREPRO, "reduce", TRAINING, "--tf", "2.3"], text=True)
    before, after = TRAINING.read_text().count("\n"), reduced.count("\n")
    show(f"tfrepro reduce, {before} lines to {after}", time.perf_counter() - start)
    print(reduced, file=sys.stderr)
