"""The records of checks that no longer exist: never shown, and lost only on request."""

import shutil

import pytest
from support.recorded import OK, raised, record, script
from support.workspace import Workspace

from tfrepro.cli import main
from tfrepro.report.published import read_project
from tfrepro.report.site.pages import site_files

CHECK = "  {}: {{script: a.py, symptom: {{raises: E}}}}\n"
ONE, TWO = "checks:\n" + CHECK.format("a"), "checks:\n" + CHECK.format("a") + CHECK.format("b")


def clean_project(folder):
    workspace = Workspace(folder, {})
    record(workspace, "kept", ONE, {"a": {"2.16": raised("E", ""), "2.17": OK}}, a=script())
    return workspace


@pytest.fixture
def project(tmp_path, monkeypatch):
    """It has lost a check, and the one case that ran on 2.18."""
    workspace = clean_project(tmp_path / "project")
    record(workspace, "kept", TWO, {"b": {"2.16..2.17": raised("E", "b")}}, a=script())
    record(workspace, "gone", ONE, {"a": {"2.17..2.18": raised("E", "gone")}}, a=script())
    workspace.case("kept", ONE)
    shutil.rmtree(workspace.cases / "gone")
    monkeypatch.chdir(workspace.folder)
    return workspace


def test_they_show_nowhere(project, tmp_path):
    def site(workspace):
        loaded, table = read_project(workspace.cases, None)
        return site_files(table, loaded.shelf)

    assert site(project) == site(clean_project(tmp_path / "clean"))


def test_by_default_they_are_only_listed(project, capsys):
    before = project.stored()
    assert main(["prune"]) == 0
    assert capsys.readouterr().out.splitlines()[:2] == ["gone/a: 2 records", "kept/b: 2 records"]
    assert project.stored() == before


def test_deleting_leaves_what_a_project_without_them_has(project, tmp_path):
    clean = clean_project(tmp_path / "clean")
    assert main(["report", "--cases", str(clean.cases)]) == main(["prune", "--delete"]) == 0
    assert project.stored() == clean.stored()


@pytest.mark.parametrize(
    ("slug", "text", "cause"),
    [("kept", "checks: 3", "kept/case.yaml"), ("other", ONE, "may be another project's")],
    ids=["a case fails to load", "other cases"],
)
def test_nothing_is_deleted_in_doubt(project, capsys, slug, text, cause):
    shutil.rmtree(project.cases)
    project.case(slug, text, a="")
    before = project.stored()
    assert main(["prune", "--delete"]) == 2
    assert cause in capsys.readouterr().err
    assert project.stored() == before


def test_the_records_of_a_folder_of_cases_beside_this_one_stay(project):
    (project.folder / "drafts" / "gone").mkdir(parents=True)
    (project.folder / "drafts" / "gone" / "case.yaml").write_text(ONE)
    assert main(["prune", "--delete"]) == 0
    stored = b"".join(project.stored().values())
    assert b'"gone/a"' in stored and b'"kept/b"' not in stored
