"""Packages, Keras variants, steps and workers, on the stand-in TensorFlow."""

from support.cases import ONE_RELEASE, TWO_RELEASES, by_check, checks, verdicts

SYMPTOM = "symptom: {raises: ZeroDivisionError}"


def test_a_package_is_taken_from_the_releases_time_or_skipped(workspace, index):
    index.add("extra", "1.0", requires=["tensorflow>=2.13"], uploaded="2023-01-01T00:00:00Z")
    index.add("extra", "2.0", uploaded="2026-01-01T00:00:00Z")
    checks(
        workspace,
        dated=(f"{SYMPTOM}, packages: extra", "import extra; assert extra.__version__ == '1.0'"),
        pinned=(
            f"{SYMPTOM}, packages: extra==2.0",
            "import extra; assert extra.__version__ == '2.0'",
        ),
        bare="import importlib.util; assert not importlib.util.find_spec('extra')",
    )
    cells = workspace.cells("run", TWO_RELEASES)
    skipped = cells.pop(("dated", "2.12.0"))
    assert (skipped["verdict"], "no version of extra" in skipped["reason"]) == ("skipped", True)
    assert {cell["verdict"] for cell in cells.values()} == {"pass"}
    assert not any(cell["stale"] for cell in workspace.cells("report").values())


def test_each_keras_is_a_row_that_records_its_version(workspace, index):
    index.add("keras", "3.7.0")
    index.add("tf-keras", "2.16.0", requires=["tensorflow>=2.16,<2.17"])
    script = """
    import importlib.util, os
    legacy = os.environ.get("TF_USE_LEGACY_KERAS") == "1"
    assert legacy == bool(importlib.util.find_spec("tf_keras"))
    1 / (not importlib.util.find_spec("keras"))
    """
    expect = "expect: {bug: {variant: keras-3.7.0}}"
    checks(workspace, main=(f"{SYMPTOM}, keras: [default, legacy, 3.7.0], {expect}", script))
    cells = workspace.cells("run", "--tf=2.15.0,2.16.1")
    assert {key: (cell["verdict"], cell["keras"]) for key, cell in cells.items()} == {
        ("main", "2.15.0"): ("pass", "2.15.0"),
        ("main", "2.16.1"): ("pass", "2.16.1"),
        ("main/legacy-keras", "2.15.0"): ("skipped", ""),
        ("main/legacy-keras", "2.16.1"): ("pass", "2.16.0"),
        ("main/keras-3.7.0", "2.15.0"): ("skipped", ""),
        ("main/keras-3.7.0", "2.16.1"): ("bug", "3.7.0"),
    }


def test_steps_make_a_writer_by_reader_grid(workspace, index):
    index.add("extra", "1.0")
    text = f"""
    checks:
      grid:
        steps: [{{script: save.py, tf: "2.12.0,2.13.0", packages: extra}}, load.py]
        {SYMPTOM}
      early:
        steps: [fail.py, load.py]
        {SYMPTOM}
    """
    workspace.case(
        "demo",
        text,
        save="import extra, tensorflow as tf\nopen('model', 'w').write(tf.__version__)",
        load="""
        import importlib.util, tensorflow as tf
        assert not importlib.util.find_spec("extra")
        1 / (open("model").read() <= tf.__version__)
        """,
        fail="1 / 0",
    )
    cells = workspace.cells("run", TWO_RELEASES, status=1)
    assert [key for key, cell in cells.items() if cell["verdict"] == "bug"] == [
        ("grid/from-2.13.0", "2.12.0")
    ]
    assert sum(cell["verdict"] == "pass" for cell in cells.values()) == 3
    early = cells["early", "2.12.0"]
    assert (early["verdict"], early["observed"]["step"]) == ("other", "fail.py")


MEET = """
import json, os, socket, time
config = json.loads(os.environ["TF_CONFIG"])
port = int(config["cluster"]["worker"][0].rpartition(":")[2])
if config["task"]["index"] == 0:
    with socket.create_server(("127.0.0.1", port)) as server:
        assert server.accept()[0].recv(9) == b"hello"
else:
    while (peer := socket.socket()).connect_ex(("127.0.0.1", port)):
        time.sleep(0.02)
    peer.send(b"hello")
"""
TASK = "import json, os, time\ntask = json.loads(os.environ['TF_CONFIG'])['task']\n"


def test_workers_meet_on_loopback_and_end_together(workspace):
    two = f"{SYMPTOM}, workers: 2"
    checks(
        workspace,
        **{f"meet{number}": (two, MEET) for number in range(3)},
        one_raises=(two, TASK + "1 / task['index']\ntime.sleep(99)"),
        one_crashes=(two, TASK + "os.abort() if task['index'] else time.sleep(99)"),
        servers=(
            f"{SYMPTOM}, workers: {{chief: 1, worker: 1, ps: 1}}",
            TASK + "time.sleep(0 if task['type'] == 'chief' else 99)",
        ),
        launched=(f"{SYMPTOM}, launcher: env RANK=0", "import os\n1 / int(os.environ['RANK'])"),
    )
    for sandbox in ("", "off"):
        workspace.env["TFREPRO_SANDBOX"] = sandbox
        cells = workspace.cells("run", ONE_RELEASE, status=1)
        assert verdicts(cells) == {
            **dict.fromkeys(["meet0", "meet1", "meet2", "servers"], "pass"),
            "one_raises": "bug",
            "one_crashes": "other",
            "launched": "bug",
        }
        assert by_check(cells)["one_crashes"]["observed"]["type"] == "SIGABRT"


def test_a_check_for_other_hardware_never_passes_on_a_cpu(workspace):
    checks(
        workspace,
        gpu=(f"{SYMPTOM}, requires: {{device: gpu}}", ""),
        physical=(f"{SYMPTOM}, devices: 2, requires: {{physical: true}}", ""),
        two=(f"{SYMPTOM}, devices: 2", ""),
        one="",
    )
    cells = by_check(workspace.cells("run", ONE_RELEASE))
    assert {name: (c["verdict"], c["reason"], c["simulated"]) for name, c in cells.items()} == {
        "gpu": ("skipped", "needs a GPU", False),
        "physical": ("skipped", "needs 2 physical devices", False),
        "two": ("pass", "", True),
        "one": ("pass", "", False),
    }


def test_a_project_runs_its_own_package_and_an_edit_of_it_counts(workspace):
    package = workspace.folder / "src" / "mine"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("DIVISOR = 1")
    text = f"include: ../../src/mine\nchecks:\n  main: {{script: main.py, {SYMPTOM}}}\n"
    workspace.case("demo", text, main="import tensorflow, mine\n1 / mine.DIVISOR")
    assert verdicts(workspace.cells("run", ONE_RELEASE)) == {"main": "pass"}
    (package / "__init__.py").write_text("DIVISOR = 0")
    assert verdicts(workspace.cells("run", ONE_RELEASE, "--changed", status=1)) == {"main": "bug"}
    workspace.case("demo", text.replace("../../src/mine", "../../../store"))
    assert "case.yaml:2: include" in workspace.tfrepro("run", ONE_RELEASE, status=2).stderr


def test_attempts_that_fail_at_different_bare_assertions_are_counted_apart(workspace, index):
    code = "import os\nheads = os.urandom(1)[0] % 2\nassert heads\nassert not heads\n"
    index.add("coin", "1.0", {"coin/__init__.py": code})
    symptom = "symptom: {raises: AssertionError, message: assert not heads}"
    checks(workspace, toss=(f"{symptom}, packages: coin, repeat: 24", "import coin"))
    (cell,) = workspace.json("run", ONE_RELEASE, status=1)["cells"]
    assert cell["verdict"] == "bug"
    assert 0 < cell["matched"] < cell["attempts"]
