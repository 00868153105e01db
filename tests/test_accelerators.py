"""Runs on stand-in GPUs and TPUs, in the real sandbox. No test here needs or uses hardware."""

import json
import re
import tempfile
from itertools import pairwise
from pathlib import Path
from textwrap import dedent

import pytest
from support.hardware import GIB, card, plug_in_pci, publish_tensorflow

from tfrepro.execute.sandbox import GUEST

ON_GPU = ("run", "--tf", "2.15.0", "--device", "gpu")
ON_TPU = ("run", "--tf", "2.17.0", "--device", "tpu")
MACHINE = """
import sys
from pathlib import Path
sys.path.append({tests!r})
from support.hardware import plug_in_gpus
from tfrepro import devices
from tfrepro.execute.accelerators import access, leases
plug_in_gpus({cards!r})
devices.PCI_DEVICES, leases.LOCK_FOLDER = Path({folder!r}, "pci"), Path({folder!r})
access.DEV, access.LOADER_CACHE = Path({dev!r}), Path({folder!r}, "ld.so.cache")
"""


@pytest.fixture
def machine(workspace, tmp_path):
    """Gives the workspace's commands these cards. Returns their stand-in for /dev."""
    # Not below /tmp, which a cell has to itself.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as dev:
        for name in ("nvidiactl", "nvidia-uvm", "nvidia0", "nvidia1", "accel0", "sda"):
            Path(dev, name).touch()

        def plug_in(*cards):
            tests = str(Path(__file__).parent)
            code = MACHINE.format(tests=tests, cards=cards, folder=str(tmp_path), dev=dev)
            (tmp_path / "sitecustomize.py").write_text(code)
            workspace.env["PYTHONPATH"] = str(tmp_path)
            workspace.env.pop("CUDA_VISIBLE_DEVICES", None)
            return dev

        yield plug_in


def write_checks(workspace, **checks):
    """Each is its code, or its code and its settings."""
    settings, scripts = {}, {}
    for name, check in checks.items():
        code, own = (check, {}) if isinstance(check, str) else check
        scripts[name] = f"import os, time\nimport tensorflow as tf\n{dedent(code)}"
        settings[name] = {"script": f"{name}.py", "symptom": {"raises": "KeyError"}, **own}
    workspace.case("demo", f"checks: {json.dumps(settings)}", **scripts)


def told(workspace, *arguments, **options):
    """For each check: its verdict, and its reason or failure."""
    cells = workspace.cells(*arguments, **{"status": None, **options})
    words = {
        check: f"{c['verdict']} {c['reason'] or c['observed']['message']}".strip()
        for (check, _), c in cells.items()
    }
    return words, {check: cell for (check, _), cell in cells.items()}


@pytest.mark.parametrize("device", ["gpu", "tpu"])
def test_without_the_device_all_is_skipped_and_nothing_happens(workspace, index, machine, device):
    machine()
    write_checks(workspace, plain="")
    reason = workspace.json("devices")[device]["reason"]
    assert reason.startswith(f"no {device.upper()}")
    assert told(workspace, "run", "--device", device, status=0)[0] == {"plain": f"skipped {reason}"}
    output = workspace.pytest("cases", "--tf=2.15", f"--tf-device={device}", "-rs").stdout
    assert reason in output and "1 skipped" in output
    assert not index.requests and not workspace.results.exists()
    assert not Path(workspace.env["TFREPRO_HOME"]).exists()


def test_cells_on_one_gpu(workspace, index, machine, tmp_path):
    dev = machine(card(0), card(1))
    driver = tmp_path / "driver"
    driver.mkdir()
    for name in ("libcuda.so.1", "libnvidia-ptxjitcompiler.so.1", "private.txt"):
        (driver / name).touch()
    workspace.env |= {"CUDA_VISIBLE_DEVICES": "1", "LD_LIBRARY_PATH": str(driver)}
    publish_tensorflow(index, "tensorflow", "2.15.0", "GPU")
    nccl = "tf.cross_device_ops.NcclAllReduce().reduce_implementation()"
    sandbox = f"""
        assert sorted(os.listdir({dev!r})) == ["nvidia-uvm", "nvidia1", "nvidiactl"]
        assert sorted(os.listdir({str(driver)!r}))[1:] == ["libnvidia-ptxjitcompiler.so.1"]
        assert os.environ["LD_LIBRARY_PATH"].endswith({str(driver)!r})
        assert os.environ["TF_FORCE_GPU_ALLOW_GROWTH"] == "true"
        assert tf.IMPORTED_IN == os.getpid()
        with open(f"/proc/self/task/{{os.getpid()}}/comm", "w") as name:
            name.write("cuda")
        for path in ("/proc/sys", "/sys", {dev!r} + "/nvidia1"):
            assert os.statvfs(path).f_flag & os.ST_RDONLY, path
        assert open(os.environ["CUDA_CACHE_PATH"] + "/index").read() == "written "
        assert not tf.start().experimental.virtual_devices
        {nccl}
        """
    limits = "(limits,) = tf.start().experimental.virtual_devices\n"
    write_checks(
        workspace,
        sandbox=(sandbox, {"repeat": 2}),
        split=(
            f"{limits}assert len(limits) == 2 and 12_000 < sum(limits) < 15_000",
            {"devices": 2},
        ),
        workers=(f"{limits}assert 6_000 < sum(limits) < 7_500", {"workers": 2}),
        nccl=(nccl, {"devices": 2}),
        physical=("", {"devices": 2, "requires": {"physical": True}}),
        hides="os.environ['CUDA_VISIBLE_DEVICES'] = ''\ntf.start()",
        session=(
            "import types\nfrom tensorflow.python.client.session import BaseSession\n"
            "BaseSession(config=types.SimpleNamespace(device_count={'GPU': 0}))"
        ),
        leak=("", {"symptom": {"memory": "100MB"}}),
    )
    words, cells = told(workspace, *ON_GPU)
    assert words == {
        **dict.fromkeys(["sandbox", "split", "workers"], "pass"),
        "nccl": "skipped NcclAllReduce needs GPUs and cannot be simulated",
        "physical": "skipped needs 2 physical GPUs",
        **dict.fromkeys(["hides", "session"], "skipped the script hides the GPU"),
        "leak": "skipped the accelerator's own libraries would count as growth of memory",
    }
    assert {name for name, cell in cells.items() if cell["simulated"]} == {"split", "workers"}
    stored = json.loads(workspace.stored()["linux-x86_64/gpu/2.15.0.json"])["cells"]
    assert stored["demo/split"].items() >= {("model", "Fake T4"), ("driver", "550.54.15")}
    assert "demo/physical" not in stored
    (warmed,) = Path(workspace.env["TFREPRO_HOME"]).glob("kernels/*/index")
    assert warmed.read_text() == "written "


def test_a_driver_that_only_the_loaders_cache_names_is_let_in(workspace, index, machine, tmp_path):
    driver = Path(machine(card(0)), "lib64")
    driver.mkdir()
    libraries = ["libcuda.so.1", "libcuda.so.580.1", "libnvidia-ptxjitcompiler.so.1"]
    for name in (*libraries[1:], "private.txt"):
        (driver / name).write_text(name)
    (driver / "libcuda.so.1").symlink_to("libcuda.so.580.1")
    cached = ["glibc-ld.so.cache1.1", "/removed/libcuda.so.1", f"{driver}/libcuda.so.1", ""]
    (tmp_path / "ld.so.cache").write_text("\0".join(cached))
    publish_tensorflow(index, "tensorflow", "2.15.0", "GPU")
    sees = f"""
        assert sorted(os.listdir({str(driver)!r})) == {libraries}
        assert open({str(driver)!r} + "/libcuda.so.1").read() == "libcuda.so.580.1"
        assert {str(driver)!r} not in os.environ["LD_LIBRARY_PATH"]
        """
    write_checks(workspace, sees=sees)
    assert told(workspace, *ON_GPU)[0] == {"sees": "pass"}


def test_two_gpus_are_not_simulated_and_each_worker_has_its_own(workspace, index, machine):
    machine(card(0), card(1))
    publish_tensorflow(index, "tensorflow", "2.15.0", "GPU")
    own = """
        number = __import__("json").loads(os.environ["TF_CONFIG"])["task"]["index"]
        assert tf.start().visible_device_list == f"GPU-{number}abc"
        """
    both = "assert tf.start().visible_device_list == 'GPU-0abc,GPU-1abc'"
    physical = {"devices": 2, "requires": {"physical": True}}
    write_checks(workspace, own=(own, {"workers": 2}), both=(both, physical))
    words, cells = told(workspace, *ON_GPU)
    assert words == {"own": "pass", "both": "pass"}
    assert not any(cell["simulated"] for cell in cells.values())


def test_a_physical_result_replaces_a_simulated_one(workspace, index, machine):
    publish_tensorflow(index, "tensorflow", "2.15.0", "GPU")
    write_checks(workspace, wide=("", {"devices": 2}))
    for cards in ([card(0)], [card(0), card(1)]):
        machine(*cards)
        workspace.tfrepro(*ON_GPU)
        assert told(workspace, "report")[1]["wide"]["simulated"] == (len(cards) == 1)


@pytest.mark.parametrize(
    ("gpu", "stand_in", "expected"),
    [
        (card(0), ("CPU", True), "error .*did not run on the GPU: .*a sum ran on .*CPU"),
        (card(0), ("GPU", False), "error .*did not run on the GPU: TensorFlow sees no GPU"),
        (card(0, free=GIB), ("GPU", True), "error Another program holds"),
        (card(0, capability=(3, 7)), ("GPU", True), "skipped .*compute capability 3.7"),
    ],
)
def test_no_cell_runs_on_a_gpu_that_is_not_proven(
    workspace, index, machine, gpu, stand_in, expected
):
    machine(gpu)
    publish_tensorflow(index, "tensorflow", "2.15.0", *stand_in)
    write_checks(workspace, first="", second="")
    is_error = expected.startswith("error")
    words, _ = told(workspace, *ON_GPU, status=3 if is_error else 0)
    assert len(words) == 2 and all(re.match(expected, word) for word in words.values()), words
    assert bool(index.requests) == is_error


def test_a_driver_without_its_memory_module_names_the_remedy(workspace, machine):
    Path(machine(card(0)), "nvidia-uvm").unlink()
    write_checks(workspace, plain="")
    assert "nvidia-modprobe -u" in told(workspace, *ON_GPU, status=3)[0]["plain"]


@pytest.fixture
def tpu(workspace, machine, tmp_path):
    plug_in_pci(tmp_path / "pci", *[(0x1AE0, 0x5E, 0)] * 4)
    workspace.env["TFREPRO_LIBTPU_PAGE"] = str(tmp_path)
    return machine()


def test_two_runs_take_turns_on_the_local_tpu(workspace, index, tpu):
    publish_tensorflow(index, "tensorflow-tpu", "2.17.0", "TPU")
    uses = f"""
        resolver = tf.distribute.cluster_resolver.TPUClusterResolver("node", zone="far")
        assert resolver.asked == ("local", None)
        assert os.listdir({tpu!r}) == ["accel0"]
        assert os.environ["TPU_SKIP_MDS_QUERY"] == os.environ["NO_GCE_CHECK"] == "true"
        assert os.environ["TPU_ACCELERATOR_TYPE"] == "v4-8"
        print("held", time.time(), time.sleep(0.3) or time.time())
        """
    write_checks(
        workspace,
        one=uses,
        two=uses,
        plain="",
        unused="if False: tf.distribute.TPUStrategy()",
        cluster=(uses, {"workers": 2}),
    )
    runs = [workspace.start(*ON_TPU, "--output", "--json") for _ in range(2)]
    outputs = [run.communicate(timeout=300) for run in runs]
    for stdout, _ in outputs:
        assert {c["check"]: c["reason"] or c["verdict"] for c in json.loads(stdout)["cells"]} == {
            "one": "pass",
            "two": "pass",
            "plain": "the script does not use a TPU",
            "unused": "the script did not use the TPU",
            "cluster": "a TPU serves one process at a time",
        }
    held = [each for _, stderr in outputs for each in re.findall(r"held (\S+) (\S+)", stderr)]
    spans = sorted((float(start), float(end)) for start, end in held)
    assert len(spans) == 4 and all(one[1] < other[0] for one, other in pairwise(spans))
    assert "locks/tpu/2.17.0.txt" in workspace.stored()


@pytest.mark.parametrize(
    ("sandbox", "expected"), [("on", "did not run on the TPU"), ("off", "only a sandbox keeps")]
)
def test_a_tpu_needs_its_proof_and_a_sandbox(workspace, index, tpu, sandbox, expected):
    publish_tensorflow(index, "tensorflow-tpu", "2.17.0", "CPU")
    workspace.env["TFREPRO_SANDBOX"] = sandbox
    write_checks(workspace, uses="tf.distribute.cluster_resolver.TPUClusterResolver()")
    assert expected in told(workspace, *ON_TPU, status=3)[0]["uses"]


ON_REAL_TENSORFLOW = """
import pathlib, tensorflow as tf
from tensorflow.python.eager import context

def module(name):
    names = {{"__name__": name}}
    exec(pathlib.Path({guest!r}, name + ".py").read_text(), names)
    return names

# A context that lists a GPU, and never starts.
fake = context.Context()
fake._initialize_physical_devices()
gpu = context.PhysicalDevice("/physical_device:GPU:0", "GPU")
fake._physical_devices.append(gpu)
fake._visible_device_list.append(gpu)
fake._memory_growth_map[gpu] = None

exercise = module("probes")["exercise"]
exercise(tf, "CPU:0", "CPU")
try:
    exercise(tf, "CPU:0", "GPU")
except AssertionError as error:
    assert "a sum ran on" in str(error)
else:
    raise SystemExit("the CPU passed for a GPU")

refusals = []
watch = module("accelerators")["watch_gpus"]
watch(context, {{"split": 500, "devices": 2}}, "-1", lambda *why: refusals.append(why[0]))

def limits():
    return [list(d.memory_limit_mb) for d in fake.config.gpu_options.experimental.virtual_devices]

fake.set_memory_growth(gpu, True)
assert limits() == [[500, 500]], limits()
fake.set_logical_device_configuration(gpu, [context.LogicalDeviceConfiguration(100)] * 3)
assert limits() == [[100] * 3] and not refusals, limits()
context.Context().config
assert refusals == ["error"], refusals
"""


@pytest.mark.tensorflow
def test_the_proof_and_the_split_fit_real_releases(real_workspace):
    quoted = {"env": {"XLA_FLAGS": "--xla_gpu_cuda_data_dir='/a store/cuda'"}}
    write_checks(real_workspace, real=(ON_REAL_TENSORFLOW.format(guest=str(GUEST)), quoted))
    cells = real_workspace.cells("run", "--tf", "2.3,latest", status=None).values()
    assert [(cell["verdict"], cell["observed"]["message"]) for cell in cells] == [("pass", "")] * 2


def test_the_library_check_fails_for_a_build_that_loads_none(workspace):
    failed = workspace.tfrepro("envs", "--tf", "2.15.0", "--device", "gpu", "--check", status=3)
    assert failed.stderr.startswith("TensorFlow 2.15.0 (gpu): ") and not failed.stdout
    assert "--device gpu" in workspace.tfrepro("envs", "--check", status=2).stderr
