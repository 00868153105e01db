"""A folder of cases with its folder of results."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from tfrepro.cases.case import PLAIN_VARIANT, Case, Row
from tfrepro.cases.loader import find_cases, load_cases
from tfrepro.cases.scripts import CASE_FILE
from tfrepro.envs.shelf import LockShelf
from tfrepro.errors import InputError, suggest
from tfrepro.results.folder import Results

DEFAULT_CASES = Path("cases")


class Project:
    """Results lie beside the cases unless they are named. Cases are loaded when first needed."""

    def __init__(self, cases: Path | None = None, results: Path | None = None) -> None:
        self.folder = cases or DEFAULT_CASES
        self.results = Results(results or results_beside(self.folder))
        self.shelf = LockShelf([self.results.locks])
        self._loaded: dict[Path, Case] = {}

    @cached_property
    def _folders(self) -> dict[str, Path]:
        return {folder.absolute().name: folder for folder in find_cases(self.folder)}

    def require_results(self) -> None:
        if not self.results.folder.is_dir():
            raise InputError(f"{self.results.folder}: no such folder. `tfrepro run` writes one.")

    @property
    def cases(self) -> list[Case]:
        return self._load(list(self._folders.values()))

    @property
    def is_fully_loaded(self) -> bool:
        return len(self._loaded) == len(self._folders)

    def rows(self, names: Sequence[str] = ()) -> list[Row]:
        """All rows, or those named as CASE, CASE/CHECK, CASE/CHECK/VARIANT or a case's path."""
        if not names:
            return [row for case in self.cases for row in case.rows]
        return list(dict.fromkeys(row for name in names for row in self._rows_named(name)))

    def _rows_named(self, name: str) -> list[Row]:
        slug, *rest = name.strip("/").split("/")
        if slug not in self._folders and Path(name).exists():
            path = Path(name).resolve()
            folder = path if path.is_dir() else path.parent
            if folder.name in self._folders and self._folders[folder.name].samefile(folder):
                slug, rest = folder.name, []
            elif (folder / CASE_FILE).exists():
                raise InputError(f"{name}: is not in {self.folder}. Add --cases {folder.parent}.")
            elif folder.samefile(self.folder):
                return self.rows()
        if slug not in self._folders:
            nearest = suggest(Path(name).name if "/" in name else slug, self._folders)
            raise InputError(f"{self.folder}: has no case {name!r}. {nearest}")
        rows = self._load([self._folders[slug]])[0].rows
        if rest[:1] == [CASE_FILE]:
            return rows
        for word, kind in zip(rest, ("check", "variant"), strict=False):
            words = [r.name if kind == "check" else r.variant or PLAIN_VARIANT for r in rows]
            if word not in words:
                raise InputError(f"{slug}: has no {kind} {word!r}. {suggest(word, words)}")
            rows = [row for row, own in zip(rows, words, strict=True) if own == word]
        return rows

    def _load(self, folders: list[Path]) -> list[Case]:
        missing = [folder for folder in folders if folder not in self._loaded]
        self._loaded.update(zip(missing, load_cases(missing), strict=True))
        return [self._loaded[folder] for folder in folders]


def results_beside(cases: Path) -> Path:
    return cases.parent / "results" if cases.name not in ("", "..") else cases / ".." / "results"
