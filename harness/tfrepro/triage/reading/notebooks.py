"""A Jupyter notebook as a report: its code, and the errors that it has kept."""

from dataclasses import dataclass

from tfrepro.report.notebooks import parse_cells


@dataclass(frozen=True)
class Notebook:
    code: list[str]
    text: str
    """Its prose and its outputs, with each error as a traceback."""


def read_notebook(name: str, text: str) -> Notebook:
    cells = parse_cells(name, text)
    prose = ["".join(cell.source) for cell in cells if cell.cell_type == "markdown"]
    outputs = [
        f"Traceback (most recent call last):\n{output.ename}: {output.evalue}"
        if output.ename
        else "".join(output.text)
        for cell in cells
        for output in cell.outputs
    ]
    code = ["".join(cell.source) for cell in cells if cell.cell_type == "code"]
    return Notebook(code, "\n\n".join([*prose, *outputs]))
