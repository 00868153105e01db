"""`pytest cases`, as a pytest user expects it."""

from xml.etree import ElementTree

import pytest
from support.cases import CHECK, FIXED_IN_2_13, ONE_RELEASE, TWO_RELEASES, checks, verdicts

both_ways = pytest.mark.parametrize("workers", ["-n0", "-n2"])


@both_ways
def test_each_cell_is_an_item_with_its_outcome_in_junit(workspace, workers):
    workspace.case("good", CHECK, main=FIXED_IN_2_13, test_never_imported="raise SystemExit")
    symptom = "symptom: {raises: KeyError}"
    checks(
        workspace,
        wrong="print('its words')\n1 / 0",
        gpu=(f"{symptom}, requires: {{device: gpu}}", ""),
        killed="import os\nos.kill(os.getpid(), 9)",
    )
    stdout = workspace.pytest("cases", workers, ONE_RELEASE, "--junitxml=out.xml", status=1).stdout
    items = ElementTree.parse(workspace.folder / "out.xml").iter("testcase")
    assert {item.get("name"): {c.tag for c in item} - {"properties"} for item in items} == {
        "main[2.12.0]": set(),
        "wrong[2.12.0]": {"failure"},
        "gpu[2.12.0]": {"skipped"},
        "killed[2.12.0]": {"error"},
    }
    for words in ("its words", "repeat:   tfrepro run demo/wrong --tf 2.12.0", "broken on 2.12.0"):
        assert words in stdout
    assert verdicts(workspace.cells("report"))["wrong"] == "bug"


@both_ways
def test_k_and_lf_run_only_their_cells(workspace, workers):
    checks(workspace, good="", bad="1 / 0", left_out="")
    assert "1 failed, 1 passed" in (
        workspace.pytest("cases", workers, TWO_RELEASES, "-k", "2.12 and not left", status=1).stdout
    )
    assert list(workspace.cells("report")) == [("good", "2.12.0"), ("bad", "2.12.0")]
    again = workspace.pytest("cases", workers, TWO_RELEASES, "--lf", status=1).stdout
    assert "1 cell: 1 bug" in again, again


def test_x_stops_the_cells_that_are_still_running(workspace):
    checks(workspace, bad="1 / 0", slow="import time\ntime.sleep(999)")
    assert "1 failed" in workspace.pytest("cases", "-x", ONE_RELEASE, status=1).stdout
    assert verdicts(workspace.cells("report")) == {"bad": "bug"}
    assert workspace.leftovers() == []


def test_changed_with_nothing_to_do_succeeds(workspace):
    checks(workspace, good="")
    assert "1 passed" in workspace.pytest("cases", ONE_RELEASE, "--changed").stdout
    assert "1 deselected" in workspace.pytest("cases", ONE_RELEASE, "--changed").stdout


def test_a_wrong_case_or_release_is_told_without_a_traceback(workspace):
    workspace.case("demo", CHECK.replace("symptom", "symtom"), main="")
    stdout = workspace.pytest("cases", ONE_RELEASE, status=2).stdout
    assert "case.yaml:5: checks.main.symtom: unknown key" in stdout
    assert "loader.py" not in stdout
    assert "Did you mean" in workspace.pytest("cases", "--tf=2.15.9", status=4).stderr


def test_another_tools_case_yaml_is_left_alone(workspace):
    folder = workspace.folder / "tests" / "fixture"
    folder.mkdir(parents=True)
    (folder / "case.yaml").write_text("nothing: of ours")
    (folder / "test_own.py").write_text("def test_own(): pass")
    assert "1 passed" in workspace.pytest().stdout


def test_a_deselected_workaround_that_fails_fails_the_run(workspace):
    checks(workspace, main="", zzz=("workaround_for: main", "1 / 0"))
    assert (
        "1 unexpected" in workspace.pytest("cases", ONE_RELEASE, "-k", "not zzz", status=1).stdout
    )


def test_a_projects_own_options_keep_their_names(workspace):
    (workspace.folder / "conftest.py").write_text(
        "def pytest_addoption(parser): parser.addoption('--changed'); parser.addoption('--device')"
    )
    (workspace.folder / "test_own.py").write_text(
        "def test_own(pytestconfig): assert pytestconfig.option.device == 'mps'"
    )
    workspace.pytest("--device=mps", "--changed=x")


def test_a_named_script_is_not_imported(workspace):
    workspace.case("demo", CHECK, main="open('imported', 'w')")
    done = workspace.pytest("cases/demo/main.py", ONE_RELEASE, status=4)
    assert "name its folder" in done.stdout + done.stderr
    assert not (workspace.folder / "imported").exists()
