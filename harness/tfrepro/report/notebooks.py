"""The cells of a Jupyter notebook. Only the fields that are read must be right."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from tfrepro.errors import InputError
from tfrepro.files import MIB, read_text

_MAX_BYTES = 64 * MIB


class Output(BaseModel):
    ename: str = ""
    evalue: str = ""
    traceback: list[str] = []
    text: str | list[str] = ""


class NotebookCell(BaseModel):
    cell_type: str
    source: str | list[str] = ""
    outputs: list[Output] = []


class _File(BaseModel):
    cells: list[NotebookCell]


def is_notebook(path: Path) -> bool:
    return path.suffix.lower() == ".ipynb"


def read_cells(path: Path) -> list[NotebookCell]:
    return parse_cells(str(path), read_text(path, _MAX_BYTES))


def parse_cells(name: str, text: str) -> list[NotebookCell]:
    try:
        return _File.model_validate_json(text).cells
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(f"{name}: is not a Jupyter notebook of format 4: {cause}.") from None


def printed(cells: list[NotebookCell]) -> str:
    """What the cells showed when they last ran, with their tracebacks."""
    return "\n\n".join(
        "\n".join(output.traceback or [f"{output.ename}: {output.evalue}"])
        if output.ename
        else "".join(output.text)
        for cell in cells
        for output in cell.outputs
    )
