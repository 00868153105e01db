"""What counts as news, and how it reaches the step summary and the tracking issue."""

import shutil
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.issue_tracker import IssueTracker
from support.workspace import Workspace

from tfrepro.cli import main
from tfrepro.judge.observation import Kind, Observation, Record
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.project import Project
from tfrepro.releases import one_release
from tfrepro.results.folder import Results
from tfrepro.schedule.bulletin import within
from tfrepro.schedule.tracking import LABEL

CHECK = "checks:\n  main:\n    script: main.py\n    symptom: {raises: ValueError}\n"
MINORS = ("2.13", "2.14", "2.15")


@pytest.fixture
def tracker(tmp_path, monkeypatch):
    """The current folder has one case."""
    Workspace(tmp_path, {}).case("demo", CHECK, main="")
    monkeypatch.chdir(tmp_path)
    with IssueTracker() as served:
        settings = {"GITHUB_STEP_SUMMARY": "summary.md", "no_proxy": "127.0.0.1"}
        for name, value in (served.env | settings).items():
            monkeypatch.setenv(name, value)
        yield served


def record(folder, letters, date, message="wrong"):
    """For the last row, a letter for each minor: pass, bug, other, error, or a dash for none."""
    project = Project()
    seen = {
        "p": Observation(Kind.OK),
        "b": Observation(Kind.EXCEPTION, "ValueError", message),
        "o": Observation(Kind.EXCEPTION, "KeyError", message),
    }
    for minor, letter in zip(MINORS, letters, strict=True):
        cell = Cell(project.rows()[-1], one_release(minor))
        found = {"observations": (seen[letter],)} if letter in seen else {"error": "no index"}
        if letter != "-":
            made = Record(cell.fingerprint(project.shelf), date, **found)
            Results(Path(folder)).update(cell.column, {cell.row.key: made})


def announce(letters, message="wrong", status=0):
    shutil.rmtree("shards", ignore_errors=True)
    record("shards/job", letters, "2027-01-02", message)
    Path("shards/job/outcome").write_text("success")
    assert main(["ci", "announce", "shards"]) == status


def headings(text):
    return [line.removeprefix("### ") for line in text.splitlines() if line.startswith("### ")]


@pytest.mark.parametrize(
    ("before", "shard", "expected"),
    [
        ("pp-", "--b", ["Regressions (1)"]),
        ("bb-", "--p", ["Fixes (1)"]),
        ("pp-", "--o", ["Broke differently (1)"]),
        ("ppp", "-b-", ["Regressions (1)", "Fixes (1)", "Drift (1)"]),
        ("pbb", "b--", ["Drift (1)"]),
        ("---", "ppb", ["Regressions (1)"]),
        ("pb-", "--b", []),
        ("p-b", "-p-", []),
        ("pbp", "pbp", []),
        ("pbp", "eee", []),
    ],
)
def test_only_what_is_new_is_told(tracker, before, shard, expected):
    record("results", before, "2027-01-01")
    stored = Workspace(Path(), {}).stored()
    announce(shard)
    assert [headings(issue["body"]) for issue in tracker.issues] == [expected] * bool(expected)
    assert bool(tracker.methods) == bool(expected)
    assert ("No new regression" in Path("summary.md").read_text()) == (not expected)
    assert Workspace(Path(), {}).stored() == stored


def test_a_first_run_that_is_as_its_case_says_is_silent(tracker):
    Path("cases/demo/case.yaml").write_text(f"title: demo\n{CHECK}    expect: {{bug: 2.15}}")
    announce("ppb")
    assert not tracker.methods


@pytest.mark.parametrize(
    "addition",
    [
        "  twin: {script: main.py, control_for: main}",
        "  twin: {script: main.py, workaround_for: main}",
        "intended: It is documented.",
    ],
)
def test_only_a_bug_can_be_a_regression(tracker, addition):
    Path("cases/demo/case.yaml").write_text(f"title: demo\n{CHECK}{addition}")
    announce("ppb")
    (heading,) = headings(tracker.issues[0]["body"])
    assert heading.startswith("Changes in controls")


def test_an_edited_script_with_the_same_history_is_silent(tracker):
    record("results", "pbp", "2027-01-01")
    Path("cases/demo/main.py").write_text("print('edited')")
    announce("pbp")
    assert not tracker.methods


def test_one_issue_is_kept_reopened_and_never_told_twice(tracker):
    tracker.add(title="Somebody's own", body="")
    tracker.add(labels=[LABEL], pull_request={}, body=None)
    record("results", "pp-", "2027-01-01")
    announce("--b")
    issue = tracker.issues[2]
    issue["state"] = "closed"
    announce("--b")
    assert (issue["state"], issue["comments"]) == ("closed", [])
    announce("--o")
    assert (len(tracker.issues), issue["state"]) == (3, "open")
    assert [headings(each) for each in issue["comments"]] == [["Broke differently (1)"]]
    assert f"({tracker.url}/owner/project/actions/runs/7)" in issue["comments"][0]


def test_the_summary_is_written_even_if_the_issue_cannot_be(tracker, capsys):
    tracker.refuse["POST"] = 410
    announce("ppb", status=3)
    assert "must have issues turned on" in capsys.readouterr().err
    assert headings(Path("summary.md").read_text()) == ["Regressions (1)", "Unexpected cells (1)"]


def test_a_scripts_message_stays_text(tracker):
    message = "`` @team #12 <img src=x> [a](b) --> :smile: `"
    announce("ppb", f"\x1b[31m{message}")
    for text in (tracker.issues[0]["body"], Path("summary.md").read_text()):
        spans = [span for block in MarkdownIt().parse(text) for span in block.children or ()]
        quoting = {(span.type, span.content) for span in spans if "team" in span.content}
        assert quoting == {("code_inline", f"ValueError: {message}")}


@given(
    st.dictionaries(
        st.sampled_from(["Fixes", "Drift", "Regressions"]),
        st.lists(st.text("aé😀", max_size=40), max_size=30),
    ),
    st.integers(150, 2000),
)
def test_lists_fit_their_limit_and_count_what_they_leave_out(sections, limit):
    text = within(limit, sections)
    assert len(text.encode()) <= limit
    items = [line[2:] for line in text.splitlines() if line.startswith("- ")]
    counted = sum(int(item.split()[1]) if item.startswith("and ") else 1 for item in items)
    assert counted == sum(map(len, sections.values()))
