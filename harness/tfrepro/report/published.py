"""The cases and results that the reading commands use: the user's own, or those that ship."""

from pathlib import Path

from tfrepro.cases.scripts import CASE_FILE
from tfrepro.matrix.project import DEFAULT_CASES, Project
from tfrepro.matrix.table import Table

PACKAGE = Path(__file__).resolve().parents[1]


def published_cases() -> Path:
    """In a wheel they lie in the package, and in an editable install in the checkout."""
    shipped = PACKAGE / "published" / "cases"
    return shipped if shipped.is_dir() else PACKAGE.parents[1] / "cases"


def chosen_cases(named: Path | None, published: bool) -> Path:
    """A folder that is merely called `cases` may be anything in somebody's project."""
    has_own = not published and any(DEFAULT_CASES.glob(f"*/{CASE_FILE}"))
    return named or (DEFAULT_CASES if has_own else published_cases())


def is_published(project: Project) -> bool:
    return project.folder.resolve() == published_cases().resolve()


def read_project(cases: Path, results: Path | None) -> tuple[Project, Table]:
    """Cases may have no results yet, but a folder that was named must be there."""
    project = Project(cases, results)
    rows = project.rows()
    if results:
        project.require_results()
    return project, Table.read(rows, project.results, project.shelf)
