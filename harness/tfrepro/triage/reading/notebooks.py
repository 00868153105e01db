"""The cells of a Jupyter notebook, and the errors that it has kept."""

from dataclasses import dataclass

from pydantic import BaseModel, ValidationError

from tfrepro.errors import InputError


class _Output(BaseModel):
    ename: str = ""
    evalue: str = ""
    text: str | list[str] = ""


class _Cell(BaseModel):
    cell_type: str
    source: str | list[str] = ""
    outputs: list[_Output] = []


class _File(BaseModel):
    cells: list[_Cell]


@dataclass(frozen=True)
class Notebook:
    code: list[str]
    text: str
    """Its prose and its outputs, with each error as a traceback."""


def read_notebook(name: str, text: str) -> Notebook:
    try:
        cells = _File.model_validate_json(text).cells
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join(filter(None, [".".join(map(str, first["loc"])), first["msg"]]))
        raise InputError(f"{name}: is not a Jupyter notebook of format 4: {cause}.") from None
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
