"""The workflow files' own commands, played against a local git remote."""

import json
import re
import tomllib
from itertools import permutations

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from support.checkout import DATA, Remote, copy_harness, git, release_on
from support.issue_tracker import IssueTracker
from support.workflow_player import WORKFLOWS, Player, evaluate, workflow
from support.workspace import REPOSITORY, Workspace

from tfrepro.results.folder import Results
from tfrepro.results.merge import merge

WEEKLY, DAILY = (
    {"event": {"schedule": each["cron"]}} for each in workflow("matrix.yml")["on"]["schedule"]
)
BREAKS_IN_2_17 = """
import tensorflow as tf
if tf.__version__.startswith("2.17"):
    raise ValueError("a new bug")
"""
CHECK = """
checks:
  main:
    script: main.py
    symptom: {raises: ValueError, message: new bug}
"""


@pytest.fixture
def tracker():
    with IssueTracker() as served:
        yield served


def test_shards_run_apart_and_a_failed_one_loses_only_its_column(workspace, tracker, tmp_path):
    copy_harness(workspace, ["2.15.0", "2.16.1", "2.17.0"])
    workspace.case("demo", CHECK, main=BREAKS_IN_2_17)
    remote = Remote(workspace)
    run = Player("matrix.yml", remote, tracker.env, DAILY)
    run.play("watch", "adopt", "plan")
    run.play("shard", only={"cpu-2.16", "cpu-2.17", "cpu-nightly"})
    run.play("publish", "deploy")

    assert run.results == {
        "watch": "success",
        "adopt": "success",
        "plan": "success",
        "cpu-2.15": "lost",
        "cpu-2.16": "success",
        "cpu-2.17": "failure",  # its cell is unexpected
        "cpu-today": "lost",
        "cpu-nightly": "failure",  # the index has no nightly
        "publish": "success",
        "deploy": "success",
    }, run.log
    shards = sorted(run.artifacts.glob("shard-*/*"))
    assert [[path.name for path in shard.rglob("*.*")] for shard in shards] == [
        ["2.16.1.json"],
        ["2.17.0.json"],
        ["nightly.json"],
    ]
    published = remote.clone().stored()
    assert b"fine on 2.16, broken on 2.17" in published.pop("COMPATIBILITY.md")
    assert len(published) == 3
    for number, order in enumerate(permutations(shards)):
        other = Workspace(tmp_path / f"order {number}", {})
        for shard in order:
            merge([Results(shard)], Results(other.results))
        assert other.stored() == published
    summary = run.summary.read_text()
    assert "cpu-2.15 delivered nothing" in summary
    assert "cpu-2.17 failed; what it recorded is kept" in summary
    (issue,) = tracker.issues
    assert "pass on 2.16.1; on 2.17.0, bug, ` ValueError: a new bug `" in issue["body"]

    # The same shards again bring nothing new: no commit, and no word to GitHub.
    commits, tracker.methods = remote.subjects(), []
    (run.artifacts / "github-pages").rename(run.folder / "first site")
    assert run.play("publish")["publish"] == "success", run.log
    assert (remote.subjects(), tracker.methods) == (commits, [])


def test_the_watch_brings_back_the_newest_minor_and_runs_it(workspace, index):
    copy_harness(workspace, ["2.16.1"])
    release_on(index, "2.16.1", "2.17.0")
    workspace.tfrepro("refresh")
    workspace.case("demo", CHECK + "    expect: {bug: 2.17}", main=BREAKS_IN_2_17)
    workspace.tfrepro("run", "--tf", "2.16..")
    release_list = workspace.folder / DATA / "releases.json"
    complete = json.loads(release_list.read_text())
    release_list.write_text(json.dumps({"releases": complete["releases"][:-1]}))
    locks = sorted((workspace.folder / DATA).rglob("2.17.0.txt"))
    assert locks
    for lock in locks:
        lock.unlink()
    # Its case and its results still name the release.
    assert "unknown release 2.17" in workspace.tfrepro("report", status=2).stderr

    remote = Remote(workspace)
    run = Player("matrix.yml", remote, {}, DAILY)
    results = run.play("watch", "adopt", "plan", "shard", only={"cpu-2.17"})

    assert (results["watch"], results["cpu-2.17"]) == ("success", "success"), run.log
    assert "1 passed" in run.log
    assert "cpu-2.16" not in results
    assert remote.subjects() == ["Refresh the TensorFlow releases and locks", "Start"]
    git(workspace.folder, "pull", "origin", "main")
    assert json.loads(release_list.read_text()) == complete
    assert all(lock.is_file() for lock in locks)


def test_a_failed_watch_pushes_nothing_and_the_week_is_still_planned(workspace, index):
    copy_harness(workspace, ["2.16.1"])
    index.before_reply = lambda path: 404
    remote = Remote(workspace)
    run = Player("matrix.yml", remote, {}, WEEKLY, {"GPU_RUNNER": "h100"})
    results = run.play("watch", "adopt", "plan")
    assert results == {"watch": "failure", "adopt": "skipped", "plan": "success"}, run.log
    assert remote.subjects() == ["Start"]
    jobs = json.loads(run.context["needs"]["plan"]["outputs"]["jobs"])
    assert [(job["session"], job["runner"], job["changed"]) for job in jobs] == [
        ("cpu(2.16)", ["ubuntu-24.04"], False),
        ("gpu(2.16)", ["self-hosted", "h100"], False),
        ("reported", ["ubuntu-24.04"], False),
        ("today", ["ubuntu-24.04"], False),
        ("nightly", ["ubuntu-24.04"], False),
    ]


def test_with_no_job_to_run_the_site_is_still_published():
    jobs = workflow("matrix.yml")["jobs"]
    context = {"needs": {"plan": {"result": "success", "outputs": {"jobs": "[]"}}}}
    assert not evaluate(jobs["shard"]["if"], context)
    assert evaluate(jobs["publish"]["if"], context)


@pytest.mark.parametrize(("branch", "deploys"), [("main", True), ("an-experiment", False)])
def test_a_run_on_request_deploys_only_the_default_branch(branch, deploys):
    github = {"ref_name": branch, "event": {"repository": {"default_branch": "main"}}}
    context = {"github": github, "needs": {"publish": {"outputs": {"site": "success"}}}}
    assert evaluate(workflow("matrix.yml")["jobs"]["deploy"]["if"], context) == deploys


def test_the_audit_compares_the_cells_of_its_column(workspace):
    copy_harness(workspace, ["2.16.1"])
    workspace.case("demo", CHECK, main="import tensorflow as tf\nassert not tf.is_forked(), 'warm'")
    run = Player("audit.yml", Remote(workspace), {}, {})
    assert run.play(only={"cpu-2.16"})["cpu-2.16"] == "failure"
    assert "Differs: demo/main on 2.16.1" in run.log


def test_a_pull_request_runs_the_cases_that_it_touches_on_all_releases(workspace):
    copy_harness(workspace, ["2.16.1", "2.17.0"])
    for slug in ("edited", "untouched"):
        workspace.case(slug, CHECK, main="")
    remote = Remote(workspace)
    workspace.case("edited", CHECK, main=BREAKS_IN_2_17)
    remote.push("Edit a case")
    run = Player("checks.yml", remote, {}, {"event_name": "pull_request"})
    assert run.play("cases") == {"cases": "failure"}
    assert "Unexpected: edited/main on 2.17.0" in run.log
    assert "2 cells: 1 pass, 1 bug" in run.log


@pytest.mark.parametrize("name", sorted(path.name for path in WORKFLOWS.iterdir()))
def test_a_strangers_code_gets_a_hosted_runner_and_a_read_only_token(name):
    document = workflow(name)
    triggers = set(document["on"]) - {"schedule", "workflow_dispatch"}
    assert triggers <= {"pull_request", "push"}
    for job in document["jobs"].values():
        permissions = job.get("permissions", document["permissions"])
        if triggers or "strategy" in job:
            assert permissions == {"contents": "read"}
        if triggers or "write" in permissions.values():
            assert job["runs-on"] == "ubuntu-24.04"


def test_a_job_that_can_write_resolves_and_installs_nothing():
    steps = [
        step
        for path in WORKFLOWS.iterdir()
        for job in workflow(path.name)["jobs"].values()
        if "write" in job.get("permissions", workflow(path.name)["permissions"]).values()
        for step in job["steps"]
    ]
    commands = [step["run"] for step in steps if "run" in step]
    harmless = re.compile(r"tfrepro (?:ci adopt|ci announce|ci publish|report) [^|;&\n]*")
    assert commands
    assert [command for command in commands if not harmless.fullmatch(command)] == []


def test_the_workflows_pins_meet_what_the_project_requires():
    """If not, run the command at the top of requirements.txt."""
    text = (WORKFLOWS.parent / "actions" / "setup" / "requirements.txt").read_text()
    pins = dict(re.findall(r"^([\w.-]+)==(\S+) \\\n +--hash=", text, re.M))
    document = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())
    project = document["project"]
    wanted = project["dependencies"] + project["optional-dependencies"]["dev"]
    for requirement in map(Requirement, wanted + document["build-system"]["requires"]):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
    assert "://" not in text
