"""The repository's cases and the simulated devices, on real TensorFlow."""

import shutil
import tempfile

import pytest
from support.cases import by_check, checks
from support.workspace import REPOSITORY

from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Table

pytestmark = pytest.mark.tensorflow


def test_the_founding_reports_behave_as_recorded(real_workspace):
    shutil.copytree(REPOSITORY / "results", real_workspace.results)
    shutil.copytree(REPOSITORY / "cases", real_workspace.cases)
    before = real_workspace.stored()
    names = ["tensorflow-40366", "tensorflow-31852", "sonnet-215/all-reduce"]
    cells = real_workspace.cells("run", *names, "--tf=2.3,2.4,2.15,2.22")
    saves = [cell["verdict"] for (check, _), cell in cells.items() if check == "save"]
    assert saves == ["bug", "pass", "pass", "other"]
    assert real_workspace.stored() == before


@pytest.mark.parametrize("release", ["2.3", "latest"])
def test_devices_are_simulated_or_the_cell_says_why_not(real_workspace, release):
    two = "symptom: {raises: ZeroDivisionError}, devices: 2"
    reduce = """
    one = lambda: tf.ones(()) + 0
    total = strategy.run(lambda: tf.distribute.get_replica_context().all_reduce("sum", one()))
    assert [float(each) for each in strategy.experimental_local_results(total)] == [2.0, 2.0]
    """
    checks(
        real_workspace,
        bare=(two, "\n    strategy = tf.distribute.MirroredStrategy()" + reduce),
        named="""
    with tf.device("/gpu:1"):
        assert (tf.ones(1) + 1).device.endswith("CPU:1")
    strategy = tf.distribute.MirroredStrategy([f"GPU:{i}" for i in range(2)])"""
        + reduce,
        own=(
            two,
            """
            cpu, = tf.config.list_physical_devices("CPU")
            three = [tf.config.LogicalDeviceConfiguration()] * 3
            tf.config.set_logical_device_configuration(cpu, three)
            assert len(tf.config.list_logical_devices("CPU")) == 3
            """,
        ),
        nccl=(
            two,
            "\n    strategy = tf.distribute.MirroredStrategy(None, tf.distribute.NcclAllReduce())"
            + reduce,
        ),
        tpu='tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")',
    )
    cells = by_check(real_workspace.cells("run", f"--tf={release}"))
    assert {name: (cell["verdict"], cell["simulated"]) for name, cell in cells.items()} == {
        **dict.fromkeys(["bare", "named", "own"], ("pass", True)),
        **dict.fromkeys(["nccl", "tpu"], ("skipped", False)),
    }
    assert cells["nccl"]["reason"] == "NcclAllReduce needs GPUs and cannot be simulated"


def test_the_oldest_python_works_with_the_harness_below_tmp(real_workspace):
    """Each cell mounts its own /tmp, which must not hide what the guest needs."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        real_workspace.env["PYTHONPATH"] = shutil.copytree(REPOSITORY / "harness", f"{folder}/h")
        shutil.copytree(REPOSITORY / "cases", real_workspace.cases)
        table = real_workspace.tfrepro("run", "tensorflow-31852", "--tf=2.1,2.2").stdout
    assert "broken on 2.1, fixed in 2.2" in table


def test_the_committed_results_fit_the_committed_cases():
    project = Project(REPOSITORY / "cases")
    table = Table.read(project.rows(), project.results, project.shelf)
    # A scheduled run may record news before anybody has accepted it, but never a stale cell.
    assert [
        str(judged.cell) for judged in table.cells if judged.stale and not judged.cell.release.moves
    ] == []
    assert sum(map(table.is_confirmed, table.lines)) >= 5
