"""The cases and results that the reading commands use when the user has none."""

from pathlib import Path

from tfrepro.matrix.project import DEFAULT_CASES, Project
from tfrepro.matrix.table import Table

PACKAGE = Path(__file__).resolve().parents[1]


def published_cases() -> Path:
    """In a wheel they lie in the package, and in an editable install in the checkout."""
    shipped = PACKAGE / "published" / "cases"
    return shipped if shipped.is_dir() else PACKAGE.parents[1] / "cases"


def uses_published(cases: Path | None) -> bool:
    return cases is None and not DEFAULT_CASES.is_dir()


def read_project(cases: Path | None, results: Path | None) -> tuple[Project, Table]:
    project = Project(published_cases() if uses_published(cases) else cases, results)
    return project, Table.read(project.rows(), project.results, project.shelf)
