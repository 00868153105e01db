"""The store: complete or not there, shared between runs, and within its cap."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tfrepro.envs.store import Entry, Store
from tfrepro.errors import HarnessError, InputError
from tfrepro.sizes import MB

HOLDER = """
import pathlib, sys
from tfrepro.envs.store import Store

def wait():
    print("here", flush=True)
    sys.stdin.read()

def build(folder):
    folder.mkdir(parents=True)
    (folder / "theirs").write_bytes(bytes(10**6))
    if sys.argv[2] == "building":
        wait()
    return {}

with Store(pathlib.Path(sys.argv[1])).use("envs", "a", build):
    wait()
"""


def filling(size=MB, built=None):
    def build(folder):
        folder.mkdir(parents=True)
        (folder / "data").write_bytes(bytes(size))
        if built is not None:
            built.append(folder.name)
            time.sleep(0.05)
        return {}

    return build


def through_the_cache(store):
    def build(folder):
        with store.download_cache() as cache:
            filling()(cache / folder.name)
            folder.mkdir(parents=True)
            os.link(cache / folder.name / "data", folder / "data")
        return {}

    return build


def touch(store, name, kind="envs", build=None, estimate=MB):
    with store.use(kind, name, build or filling(), estimate):
        # Longer than the clock's step for file times.
        time.sleep(0.012)


def kept(store):
    return {entry.path.name for entry in store.entries() if entry.facts()}


@pytest.fixture
def store(tmp_path):
    """With room for three entries."""
    return Store(tmp_path / "a störe", cap=3500_000)


@pytest.fixture
def another_run(store):
    processes = []

    def start(doing):
        command = [sys.executable, "-c", HOLDER, store.root, doing]
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        processes.append(process)
        assert process.stdout.readline() == b"here\n"
        return process

    yield start
    for process in processes:
        process.kill()
        process.communicate()


def test_what_a_killed_run_left_is_never_used(store, another_run):
    another_run("building").kill()
    assert kept(store) == set()
    with store.use("envs", "a", filling()) as entry:
        assert os.listdir(entry.path) == ["data"]


@pytest.mark.parametrize("interruption", [KeyboardInterrupt, HarnessError])
def test_a_failed_build_leaves_nothing(store, interruption):
    def build(folder):
        filling()(folder)
        raise interruption

    with pytest.raises(interruption):
        touch(store, "a", build=build)
    assert store.entries() == []


def test_a_second_run_waits_for_the_build_and_shares_it(store, another_run):
    builder, built = another_run("building"), []
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(touch, store, "a", build=filling(built=built))
        time.sleep(0.1)
        assert not waiting.done()
        builder.communicate()
        waiting.result()
    assert built == []


def test_cancelling_ends_the_wait_for_another_runs_build(store, another_run):
    another_run("building")
    threading.Timer(0.1, store.cancelled.set).start()
    with pytest.raises(HarnessError, match="cancelled"):
        touch(store, "a")
    assert (store.root / "envs/a/theirs").exists()


@pytest.mark.parametrize("damaged", [False, True])
def test_threads_build_an_entry_once(store, damaged):
    if damaged:
        touch(store, "a")
        Entry(store.root / "envs" / "a").condemn()
    built, together = [], threading.Barrier(8)

    def use(_):
        together.wait()
        touch(store, "a", build=filling(built=built))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(use, range(8)))
    assert built == ["a"]


def test_the_least_recently_used_goes_first(store):
    for name in "abcad":
        touch(store, name)
    assert kept(store) == {"a", "c", "d"}


def test_slow_builds_go_last_and_tools_stay(store):
    for name, kind in [("tool", "tools"), ("slow", "compiled"), ("a", "envs"), ("b", "envs")]:
        touch(store, name, kind)
    assert kept(store) == {"tool", "slow", "b"}
    store.shrink_to(0)
    assert kept(store) == {"tool"}


def test_a_slow_build_is_not_evicted_for_room_that_is_counted_twice(store):
    def half_built(folder):
        filling()(folder)
        touch(store, "beside")
        return {}

    touch(store, "slow", "compiled")
    touch(store, "first", build=half_built)
    assert kept(store) == {"slow", "first", "beside"}


def test_what_another_run_uses_is_never_evicted(store, another_run):
    holder = another_run("using")
    for name in "bcde":
        touch(store, name)
    store.shrink_to(0)
    assert kept(store) == {"a"}
    holder.kill()
    holder.wait()
    store.shrink_to(0)
    assert kept(store) == set()


def test_the_cap_counts_the_download_cache_and_shared_files_once(store):
    for name in "abc":
        touch(store, name, build=through_the_cache(store))
    assert kept(store) == {"a", "b", "c"}
    for name in "defg":
        touch(store, name, build=through_the_cache(store))
        assert store.disk_usage() <= store.cap
    assert kept(store) == {"e", "f", "g"}


def test_the_downloads_of_failed_builds_count(store):
    def download_and_fail(folder):
        through_the_cache(store)(folder)
        raise HarnessError

    for name in "abcdef":
        with pytest.raises(HarnessError):
            touch(store, name, build=download_and_fail)
        assert store.disk_usage() <= store.cap


def test_the_cap_holds_when_the_estimate_was_too_low(store):
    for name in "ab":
        touch(store, name)
    touch(store, "large", build=filling(3 * MB), estimate=0)
    assert kept(store) == {"large"}


def test_far_below_the_cap_a_build_does_not_measure_the_store(store, monkeypatch):
    store.cap = 100 * MB
    touch(store, "a")
    monkeypatch.setattr(store, "disk_usage", lambda: pytest.fail("it walked every file"))
    touch(store, "b")
    assert kept(store) == {"a", "b"}


def test_a_changed_file_shows(store):
    with store.use("envs", "a", filling()) as entry:
        assert entry.is_intact()
        (entry.path / "data").write_bytes(b"short")
        assert not entry.is_intact()


def test_a_bad_cap_names_its_variable(monkeypatch):
    monkeypatch.setenv("TFREPRO_STORE_CAP", "plenty")
    with pytest.raises(InputError, match="TFREPRO_STORE_CAP: 'plenty' is not a size"):
        Store.from_environment()
