"""Where a user's scripts and notebooks use TensorFlow and Keras."""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.files import MIB, read_bytes
from tfrepro.report.apis import UNPARSABLE, apis_used
from tfrepro.report.notebooks import is_notebook, read_cells

MAX_SCRIPT_BYTES = 4 * MIB
_NOT_THE_USERS = ("site-packages", "dist-packages", "node_modules", "__pycache__")
# A magic, a shell command, or a request for help.
_IPYTHON = re.compile(
    r"^([ \t]*)(?:%%?[A-Za-z]|!(?!=)|\w+ *= *[!%]|pip3? install |\?|[\w.]+\?\??$).*", re.M
)


@dataclass(frozen=True, slots=True)
class Use:
    api: str
    file: str
    line: int
    cell: int | None = None
    """In a notebook: counted from 1 among all its cells. `line` is then within the cell."""

    @property
    def place(self) -> str:
        return f"{self.file}:{f'cell {self.cell}:' if self.cell else ''}{self.line}"


def find_uses(paths: Iterable[Path], notice: Callable[[str], None]) -> dict[str, list[Use]]:
    """By API. A file that was named must be readable; one found in a folder gets a notice."""
    uses = defaultdict(list)
    for file, is_named in _files(paths).items():
        try:
            found = _notebook_uses(file, notice) if is_notebook(file) else _script_uses(file)
            for use in found:
                uses[use.api].append(use)
        except InputError as error:
            if is_named:
                raise
            notice(f"left out {error}")
    return dict(uses)


def _files(paths: Iterable[Path]) -> dict[Path, bool]:
    files = {}
    for path in paths:
        if not path.is_dir():
            files[path] = True
        elif found := list(_sources_in(path)):
            files |= {file: files.get(file, False) for file in found}
        else:
            raise InputError(f"{path}: holds no .py or .ipynb file.")
    return files


def _sources_in(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if _is_the_users(Path(parent, name)))
        for path in (Path(parent, name) for name in sorted(names)):
            if (path.suffix.lower() == ".py" or is_notebook(path)) and path.is_file():
                yield path


def _is_the_users(folder: Path) -> bool:
    is_environment = any(os.path.exists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return not (folder.name.startswith(".") or folder.name in _NOT_THE_USERS or is_environment)


def _script_uses(file: Path) -> list[Use]:
    found = _parsed(read_bytes(file, MAX_SCRIPT_BYTES), str(file))
    return [Use(api, str(file), line) for api, lines in found.items() for line in lines]


def _notebook_uses(file: Path, notice: Callable[[str], None]) -> list[Use]:
    cells = [
        (number, "".join(cell.source))
        for number, cell in enumerate(read_cells(file), 1)
        if cell.cell_type == "code"
    ]
    if sum(len(source) for _, source in cells) > MAX_SCRIPT_BYTES:
        raise InputError(f"{file}: has more code than the limit of {MAX_SCRIPT_BYTES // MIB} MiB.")
    code, places = [], []
    for number, source in cells:
        if source.startswith("%%") and not source.startswith(("%%time", "%%capture")):
            continue
        python = _IPYTHON.sub(r"\1pass", re.sub(r"\r\n?", "\n", source))
        try:
            _parsed(python, f"{file}:cell {number}")
        except InputError as error:
            # A notebook runs cell by cell, so one that is broken spoils no other.
            notice(f"left out {error}")
            continue
        code.append(python)
        places += [(line, number) for line in range(1, python.count("\n") + 2)]
    found = _parsed("\n".join(code), str(file))
    return [Use(api, str(file), *places[n - 1]) for api, lines in found.items() for n in lines]


def _parsed(source: str | bytes, place: str) -> dict[str, list[int]]:
    try:
        return apis_used(source)
    except UNPARSABLE as error:
        line, cause = 1, str(error) or "it is nested too deeply"
        if isinstance(error, SyntaxError):
            line, cause = error.lineno or 1, error.msg
        raise InputError(f"{place}:{line}: cannot be read as Python: {cause}.") from None
