"""Kills, rivals, a full disk and a bad index: no wrong verdict, no lost cell, no leftover."""

import contextlib
import os
import random
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time

import pytest
from support.cases import CHECK, FIXED_IN_2_13, ONE_RELEASE, TWO_RELEASES, checks, verdicts
from support.index import wheel

from tfrepro.results.folder import Results

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGKILL]
RANDOM_KILLS = int(os.environ.get("TEST_KILLS", "4"))
RIGHT = {("main", "2.12.0"): "bug", ("main", "2.13.0"): "pass"}


@pytest.fixture
def recorded(workspace):
    """With 2.12.0 built and recorded, and 2.13.0 still to do."""
    workspace.case("demo", CHECK, main=FIXED_IN_2_13)
    workspace.tfrepro("run", ONE_RELEASE)
    return workspace


def evidence(workspace):
    cells = workspace.cells("report").items()
    return {key: cell["verdict"] for key, cell in cells if cell["verdict"] != "error"}


def assert_unharmed(workspace, before):
    assert workspace.leftovers() == []
    after = evidence(workspace)
    assert before.items() <= after.items()
    assert all(RIGHT.get(key, "pass") == verdict for key, verdict in after.items())


def assert_recovers(workspace):
    workspace.tfrepro("run", TWO_RELEASES)
    assert RIGHT.items() <= evidence(workspace).items()


def kill(run, number):
    run.send_signal(number)
    _, stderr = run.communicate(timeout=60)
    return stderr


@pytest.mark.parametrize("number", SIGNALS, ids=lambda number: number.name)
def test_a_kill_while_resolving_building_and_running(recorded, index, number):
    before = evidence(recorded)
    store = recorded.folder.parent / "store"
    for building in (False, True):
        reached, released = threading.Event(), threading.Event()

        def stall(path, building=building, reached=reached, released=released):
            if building == any(store.glob("envs/cpu-2.13.0-*/pyvenv.cfg")):
                reached.set()
                released.wait(60)

        index.before_reply = stall
        with recorded.start("run", TWO_RELEASES) as run:
            assert reached.wait(60)
            assert "Traceback" not in kill(run, number)
        released.set()
        assert_unharmed(recorded, before)
        index.before_reply = lambda path: None
    slow = checks(recorded, "slow", waits="import gc, time\ntime.sleep(999)")
    with recorded.start("run", "slow", ONE_RELEASE) as run:
        recorded.wait_for_guests(run, 3)
        assert "Traceback" not in kill(run, number)
    assert run.returncode == (-number if number == signal.SIGKILL else 130)
    assert_unharmed(recorded, before)
    assert ("waits", "2.12.0") not in recorded.cells("report")
    shutil.rmtree(slow)
    assert_recovers(recorded)


def test_a_kill_in_the_middle_of_a_write(recorded):
    before = evidence(recorded)
    checks(recorded, "new", fine="")
    die_in_write = (
        "import os, sys; from tfrepro.cli import main; sync = os.fsync\n"
        "os.fsync = lambda fd: os.kill(os.getpid(), 9)"
        " if '2.12.0.json' in os.readlink(f'/proc/self/fd/{fd}') else sync(fd)\n"
        "main(sys.argv[1:])"
    )
    command = [sys.executable, "-c", die_in_write, "run", ONE_RELEASE]
    assert subprocess.run(command, cwd=recorded.folder, env=recorded.env).returncode == -9
    assert evidence(recorded) == before
    (draft,) = recorded.results.rglob("*.tmp")
    os.utime(draft, (0, 0))
    assert_recovers(recorded)
    assert not draft.exists()


def test_ctrl_c_while_the_last_write_waits_loses_no_cell(recorded):
    recorded.tfrepro("envs", TWO_RELEASES)
    checks(recorded, "late", late="import time\ntime.sleep(0.5)")
    with contextlib.ExitStack() as held:
        held.enter_context(Results(recorded.results).exclusive())
        with recorded.start("run", "late", ONE_RELEASE) as run:
            recorded.wait_for_guests(run, 1)
            while recorded.guests():
                time.sleep(0.05)
            time.sleep(1)
            run.send_signal(signal.SIGINT)
            time.sleep(0.5)
            held.close()
            run.communicate(timeout=60)
    assert evidence(recorded)["late", "2.12.0"] == "pass"


def test_kills_at_seeded_random_moments(recorded):
    """TEST_KILLS sets how many."""
    chance, store = random.Random(2027), recorded.folder.parent / "store"
    shutil.rmtree(store)
    start = time.monotonic()
    recorded.tfrepro("run", TWO_RELEASES)
    whole_run = time.monotonic() - start
    for round_number in range(RANDOM_KILLS):
        before = evidence(recorded)
        shutil.rmtree(store)
        # A new cell each time, so that there is something to write.
        new = checks(recorded, f"new-{round_number}", fine="")
        with recorded.start("run", TWO_RELEASES) as run:
            time.sleep(chance.uniform(0.1, 1) * whole_run)
            kill(run, chance.choice(SIGNALS))
        assert_unharmed(recorded, before)
        assert_recovers(recorded)
        shutil.rmtree(new)


def test_two_runs_at_once_share_a_store_and_a_results_folder(workspace):
    checks(workspace, "one", first="")
    checks(workspace, "two", second="")
    runs = [workspace.start("run", name, TWO_RELEASES) for name in ("one", "two", "one")]
    assert [run.communicate()[0] and run.returncode for run in runs] == [0, 0, 0]
    assert [cell["verdict"] for cell in workspace.cells("report").values()] == ["pass"] * 4
    assert len(workspace.json("envs")["envs"]) == 2


@pytest.mark.parametrize("full", ["results", "store"])
def test_a_full_disk(recorded, full):
    before = evidence(recorded)
    folder = recorded.results if full == "results" else recorded.folder.parent / "store"
    checks(recorded, "new", fine="")
    run = shlex.join([sys.executable, "-m", "tfrepro", "run", TWO_RELEASES])
    # On a small file system of its own, whose contents are copied back when it has run.
    script = f"""
        cp -a "$0" kept && mount -t tmpfs -o size=8m tmpfs "$0" && cp -a kept/. "$0" || exit 99
        cat /dev/zero > "$0/filler" 2>/dev/null
        {run}; status=$?
        rm -r "$0/filler" kept && cp -a "$0" kept && exit $status
    """
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, folder]
    done = subprocess.run(
        command, cwd=recorded.folder, env=recorded.env, capture_output=True, text=True
    )
    assert done.returncode == 3, done.stderr
    assert "No space left" in done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    shutil.rmtree(folder)
    (recorded.folder / "kept").rename(folder)
    assert_unharmed(recorded, before)
    assert_recovers(recorded)


@pytest.mark.parametrize("trouble", ["down", "slow", "wrong-hash"])
def test_a_bad_index_is_an_error_that_replaces_nothing(recorded, index, trouble):
    before = recorded.stored()
    shutil.rmtree(recorded.folder.parent / "store")
    forged = wheel("tensorflow-cpu", "2.12.0", {"tensorflow/__init__.py": "__version__ = '2.12.0'"})
    index.before_reply = {
        "down": lambda path: 503,
        "slow": lambda path: time.sleep(3),
        "wrong-hash": lambda path: forged if path.startswith("/files/") else None,
    }[trouble]
    recorded.env["PIP_TIMEOUT"] = "1"
    assert verdicts(recorded.cells("run", ONE_RELEASE, status=3)) == {"main": "error"}
    assert recorded.stored() == before
    index.before_reply = lambda path: None
    del recorded.env["PIP_TIMEOUT"]
    assert_recovers(recorded)


def test_without_bubblewrap_nothing_runs_and_the_builds_beside_it_end(recorded, index):
    before = recorded.stored()
    index.before_reply = lambda path: time.sleep(100) if path.startswith("/files/") else None
    no_programs = {"PATH": str(recorded.folder), "TFREPRO_CONDA_CHANNEL": f"{index.url}conda"}
    whole, recorded.env = recorded.env, recorded.env | no_programs
    with recorded.start("run", TWO_RELEASES) as run:
        _, stderr = run.communicate(timeout=60)
    assert run.returncode == 3
    assert "Installing bubblewrap" in stderr
    assert recorded.stored() == before
    assert recorded.leftovers() == []
    recorded.env, index.before_reply = whole, lambda path: None
    assert_recovers(recorded)


def test_an_error_is_recorded_without_the_index_and_gives_way_to_evidence(workspace, index):
    workspace.case("demo", CHECK, main=FIXED_IN_2_13)
    index.before_reply = lambda path: 503
    assert "503" in workspace.tfrepro("run", ONE_RELEASE, status=3).stdout
    assert verdicts(workspace.cells("report")) == {"main": "error"}
    assert b"127.0.0.1" not in b"".join(workspace.stored().values())
    index.before_reply = lambda path: None
    assert verdicts(workspace.cells("run", ONE_RELEASE, "--changed")) == {"main": "bug"}


def test_with_environments_built_nothing_asks_the_index(recorded, index):
    index.add("extra", "1.0")
    checks(recorded, "more", extra=("symptom: {raises: KeyError}, packages: extra", "import extra"))
    recorded.tfrepro("run", ONE_RELEASE)
    index.requests.clear()
    recorded.tfrepro("run", ONE_RELEASE, "--results", "elsewhere")
    assert index.requests == []


@pytest.mark.parametrize("name", ["linux-x86_64/cpu/2.12.0.json", "locks/cpu/2.12.0.txt"])
def test_a_damaged_file_is_named_and_nothing_runs(recorded, name):
    path = recorded.results / name
    path.write_bytes(path.read_bytes()[:-30])
    before = recorded.stored()
    for command in (["run", TWO_RELEASES], ["report"]):
        assert recorded.tfrepro(*command, status=2).stderr.startswith(f"tfrepro: results/{name}")
    assert recorded.stored() == before
    path.unlink()
    assert_recovers(recorded)
