"""Commands for a reader to paste."""

import shlex

from tfrepro.cases.case import PLAIN_VARIANT
from tfrepro.devices import Device
from tfrepro.judge.messages import plain
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.project import DEFAULT_CASES, Project, results_beside


def repeat_command(cell: Cell, project: Project | None = None) -> str:
    """The command that runs just this cell, in a fresh process."""
    row = cell.row
    name = row.key
    if not row.variant and sum(other.name == row.name for other in row.case.rows) > 1:
        name += f"/{PLAIN_VARIANT}"
    words = ["tfrepro", "run", name, "--tf", cell.release.name, "--fresh"]
    if cell.device is not Device.CPU:
        words += ["--device", cell.device]
    return plain(shlex.join([*words, *folder_options(project)]))


def folder_options(project: Project | None) -> list[str]:
    options = []
    if project and project.folder.resolve() != DEFAULT_CASES.resolve():
        options += ["--cases", str(project.folder)]
    if project and project.results.folder != results_beside(project.folder):
        options += ["--results", str(project.results.folder)]
    return options
