"""The steps of the workflows, one at a time."""

import base64
import io
import json
import os
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.checkout import DATA, Remote, copy_harness, git
from support.workspace import Workspace

from tfrepro.cli import main
from tfrepro.envs.lock import Lock
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError, InputError
from tfrepro.host import missing_device
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.releases import one_release
from tfrepro.results.folder import Column, Results
from tfrepro.schedule import shards
from tfrepro.schedule.disk import fitting_cap
from tfrepro.schedule.repository import push_changes
from tfrepro.sizes import GB

CHECK = "checks: {main: {script: main.py, symptom: {raises: ValueError}}}"


@pytest.fixture
def remote(tmp_path, monkeypatch):
    """The current folder is a checkout of it."""
    workspace = Workspace(tmp_path / "project", {"PATH": ""})
    for slug in ("first", "second", "third"):
        workspace.case(slug, CHECK, main="")
    for name in ("GITHUB_OUTPUT", "GITHUB_ENV", "GITHUB_STEP_SUMMARY", "GITHUB_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.chdir(workspace.folder)
    return Remote(workspace)


def record(folder, release, key="first/main"):
    passed = Record("fingerprint", "2027-01-01", (Observation(Kind.OK),))
    Results(Path(folder)).update(Column(one_release(release)), {key: passed})


def hook(folder, name, script):
    path = folder / "hooks" / name
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def test_publishing_survives_a_push_race_on_the_same_file(remote, monkeypatch):
    runner = remote.clone()
    record("results", "2.15", "second/main")
    remote.push("Add a result by hand")
    monkeypatch.chdir(runner.folder)
    record("results", "2.15")
    shards.pack(Results(Path("results")), Path("shards/cpu-2.15"), succeeded=True)
    shutil.rmtree("results")

    assert main(["ci", "publish", "shards"]) == 0

    assert remote.subjects()[1:] == ["Add a result by hand", "Start"]
    published = remote.clone()
    assert sorted(published.stored()) == ["COMPATIBILITY.md", "linux-x86_64/cpu/2.15.1.json"]
    kept = Results(published.results).records(Column(one_release("2.15")))
    assert sorted(kept) == ["first/main", "second/main"]
    assert not (published.folder / "shards").exists()


@pytest.mark.parametrize("has_results", [True, False])
def test_a_run_in_which_no_job_changed_a_result_is_quiet(remote, has_results):
    if has_results:
        record("results", "2.15")
        assert main(["report"]) == 0
        remote.push("Add a result by hand")
    before = remote.subjects()
    shards.pack(Results(Path("results")), Path("shards/cpu-2.15"), succeeded=True)
    assert [main(["ci", step, "shards"]) for step in ("announce", "publish")] == [0, 0]
    assert remote.subjects() == before


def test_a_refused_push_is_an_error_at_once(remote):
    hook(remote.folder, "pre-receive", "echo protected branch; exit 1")
    attempts = []
    with pytest.raises(HarnessError, match="protected branch"):
        push_changes(Path("results"), "Record", lambda: attempts.append(record("results", "2.15")))
    assert len(attempts) == 1


def test_a_branch_that_keeps_moving_is_given_up(remote, monkeypatch):
    monkeypatch.chdir(remote.clone().folder)

    def lose_the_race():
        record("results", "2.15")
        git(remote.workspace.folder, "commit", "--allow-empty", "--message", "Faster")
        git(remote.workspace.folder, "push", "origin", "main")

    with pytest.raises(HarnessError, match="main moved during each of 5 attempts"):
        push_changes(Path("results"), "Record", lose_the_race)


def test_somebodys_own_commits_are_neither_pushed_nor_dropped(remote):
    git(".", "commit", "--allow-empty", "--message", "Mine")
    with pytest.raises(InputError, match="commits that are not on origin"):
        push_changes(Path("results"), "Record", lambda: record("results", "2.15"))
    assert remote.subjects() == ["Start"]


def test_the_token_is_for_its_server_only_and_is_not_stored(remote, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "secret")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://forge.invalid")
    hook(Path(".git"), "pre-push", "git config --get-regexp extraheader > seen")
    assert push_changes(Path("results"), "Record", lambda: record("results", "2.15"))
    encoded = base64.b64encode(b"x-access-token:secret").decode()
    setting = f"http.https://forge.invalid/.extraheader Authorization: Basic {encoded}\n"
    assert Path("seen").read_text() == setting
    assert encoded not in Path(".git/config").read_text()


def test_only_additions_are_adopted_from_the_job_that_resolves(tmp_path):
    def lock(folder, name, as_of, provisional=False):
        path = folder / "locks" / "cpu" / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(str(Lock("3.11", as_of, {}, provisional)))

    ours, theirs = (Workspace(tmp_path / name, dict(os.environ)) for name in ("ours", "theirs"))
    ours.env.pop("GITHUB_OUTPUT", None)
    copy_harness(ours, ["2.15.0", "2.16.1"])
    copy_harness(theirs, ["2.15.0", "2.16.1", "2.17.0"])
    data, found = ours.folder / DATA, theirs.folder / DATA
    lock(data, "2.15.0", "2024-01-01")
    lock(data, "2.16.1", "2024-01-01", provisional=True)
    for name in ("2.15.0", "2.16.1", "2.17.0"):
        lock(found, name, "2025-01-01")
    (found / "locks" / "code.py").write_text("")
    remote = Remote(ours)

    assert ours.tfrepro("ci", "adopt", found).stdout == 'new=["2.17.0"]\n'
    changed = git(remote.folder, "diff", "--name-only", "HEAD^", "HEAD").splitlines()
    assert [Path(name).name for name in changed] == ["2.16.1.txt", "2.17.0.txt", "releases.json"]

    listed = (found / "releases.json").read_text()
    (found / "releases.json").write_text(
        json.dumps({"releases": json.loads(listed)["releases"][:1]})
    )
    assert ours.tfrepro("ci", "adopt", found).stdout == "new=[]\n"
    entries = json.loads(listed)["releases"]
    for text, cause in [
        (listed.replace("3.11", "3.9"), "changes what"),
        ("{}", "is not a list"),
        (json.dumps({"releases": [*entries, {"x": "y"}]}), "is not a list"),
        (json.dumps({"releases": [*entries, entries[0] | {"python": "3.9"}]}), "twice"),
    ]:
        (found / "releases.json").write_text(text)
        assert cause in ours.tfrepro("ci", "adopt", found, status=2).stderr
    assert len(remote.subjects()) == 2


def test_a_shard_holds_only_what_its_job_changed(remote):
    for release in ("2.14", "2.15"):
        record("results", release)
    remote.push("Record")
    record("results", "2.15", "second/main")
    Path("results/COMPATIBILITY.md").write_text("changed")
    assert main(["ci", "pack", "shard"]) == 0
    assert [path.name for path in Path("shard").rglob("*.*")] == ["2.15.1.json"]


def test_a_damaged_shard_is_left_out_alone(tmp_path):
    for name in ("2.14", "2.15"):
        record(tmp_path / name, name)
        (tmp_path / name / "outcome").write_text("success")
    next((tmp_path / "2.14").rglob("*.json")).write_text('{"format": 1, "ce')
    delivery = shards.collect(tmp_path, ["2.14", "2.15"])
    assert delivery.usable == [tmp_path / "2.15"]
    assert list(delivery.troubles) == ["2.14"]
    assert "is damaged" in delivery.troubles["2.14"]


def test_touched_cases_are_the_edited_and_the_renamed_but_not_the_removed(remote, capsys):
    shutil.rmtree("cases/first")
    Path("cases/second").rename("cases/été 2")
    Path("cases/README.md").write_text("no case")
    remote.workspace.case("fourth", CHECK, main="")
    remote.push("Rearrange")
    assert main(["ci", "touched", "HEAD^"]) == 0
    assert capsys.readouterr().out.splitlines() == ["cases/fourth", "cases/été 2"]
    assert main(["ci", "touched", "nowhere"]) == 2
    assert "nowhere: cannot be compared" in capsys.readouterr().err


def plan(monkeypatch, listing, *options):
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(listing.encode())))
    return main(["ci", "plan", *options])


def test_an_accelerator_has_jobs_only_with_a_runner(remote, monkeypatch, capsys):
    sessions = [
        {"session": f"{name}(2.10)", "name": name, "call_spec": {"tf": "2.10"}}
        for name in ("cpu", "gpu", "tpu")
    ]
    assert plan(monkeypatch, json.dumps(sessions), "--gpu-runner= ", "--tpu-runner=v5e") == 0
    jobs = json.loads(capsys.readouterr().out.removeprefix("jobs="))
    assert [(job["name"], job["tf"], job["runner"]) for job in jobs] == [
        ("cpu-2.10", "2.10", ["ubuntu-24.04"]),
        ("tpu-2.10", "2.10", ["self-hosted", "v5e"]),
    ]


@pytest.mark.parametrize(
    ("listing", "message"),
    [
        ("", "not from `nox --list --json`"),
        ("Sessions defined in noxfile.py:", "not from `nox --list --json`"),
        ('[{"session": "lint", "name": "lint", "call_spec": {}}]', "'lint' runs no column"),
    ],
)
def test_a_wrong_listing_is_refused(monkeypatch, capsys, listing, message):
    assert plan(monkeypatch, listing) == 2
    assert message in capsys.readouterr().err


def test_the_cap_leaves_room_on_the_disk(tmp_path, monkeypatch):
    def cap_with(free):
        monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
        return fitting_cap(Store(tmp_path / "not yet" / "made", 30 * GB))

    assert (cap_with(14 * GB), cap_with(500 * GB)) == (10 * GB, 30 * GB)
    with pytest.raises(HarnessError, match=r"has room for 5\.0 GB"):
        cap_with(5 * GB)


@pytest.mark.skipif(not missing_device("tpu"), reason="this machine has a TPU")
def test_a_runner_without_its_device_fails_its_job(capsys):
    assert main(["ci", "prepare", "--device", "tpu"]) == 3
    assert "cannot run TPU jobs: no TPU" in capsys.readouterr().err
