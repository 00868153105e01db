"""Asking whether one failure shows, on a release or with another version of a package."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache

from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.version import InvalidVersion, Version

from tfrepro.cases.case import Row
from tfrepro.cases.model import Check, ExtraPackage, Process
from tfrepro.envs.environments import Environments
from tfrepro.envs.listing import project_files
from tfrepro.envs.lock import Package
from tfrepro.envs.store import Store
from tfrepro.execute.ledger import Outcome
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.cell import Cell
from tfrepro.triage.lab import Lab


class Probes:
    """Runs each cell once. `answer_of` reads an outcome: the bug, fine, or None for neither."""

    def __init__(
        self,
        lab: Lab,
        answer_of: Callable[[Outcome], bool | None],
        known: Iterable[Outcome] = (),
    ) -> None:
        self.outcomes = {outcome.judged.cell: outcome for outcome in known}
        self._lab = lab
        self._answer_of = answer_of
        self._shelf = Environments(Store.from_environment(), lab.lock_folders).shelf

    def run(self, cells: Sequence[Cell]) -> list[Outcome]:
        """Side by side, and with their controls."""
        if new := [cell for cell in cells if cell not in self.outcomes]:
            controls = [control for cell in new for control in cell.controls]
            for outcome in self._lab.run(list(dict.fromkeys([*new, *controls]))):
                self.outcomes[outcome.judged.cell] = outcome
        return [self.outcomes[cell] for cell in cells]

    def answer(self, cell: Cell) -> bool | None:
        return self._answer_of(self.run([cell])[0])

    def locked(self, cell: Cell) -> Mapping[str, str]:
        """The versions of a cell's packages, once it has run."""
        return self._shelf.versions(cell.runtimes[-1].request)

    @property
    def errors(self) -> list[Outcome]:
        return [each for each in self.outcomes.values() if each.judged.verdict is Verdict.ERROR]


def by_verdict(outcome: Outcome) -> bool | None:
    return {Verdict.BUG: True, Verdict.PASS: False}.get(outcome.judged.verdict)


@cache
def with_keras(row: Row, keras: str) -> Row:
    return _varied(row, keras, lambda check: check.model_copy(update={"keras": (keras,)}))


@cache
def with_package(row: Row, name: str, version: str) -> Row:
    def pinned(process: Process) -> dict[str, object]:
        own = next((p for p in process.packages if Package(p.name).name == name), None)
        pin = (own or ExtraPackage(name=name)).model_copy(update={"name": f"{name}=={version}"})
        return {"packages": (*(each for each in process.packages if each is not own), pin)}

    def change(check: Check) -> Check:
        steps = tuple(
            step.model_copy(update=pinned(step)) if "packages" in step.model_fields_set else step
            for step in check.steps
        )
        return check.model_copy(update={**pinned(check), "steps": steps, "keras": (row.keras,)})

    return _varied(row, f"{name}-{version}", change)


def _varied(row: Row, suffix: str, change: Callable[[Check], Check]) -> Row:
    """Its controls change with it. The name keeps its cells apart from the others of a run."""
    case = row.case
    checks = {name: change(check) for name, check in case.checks.items()}
    varied = replace(case, folder=case.folder.with_name(f"{case.slug}+{suffix}"), checks=checks)
    return next(each for each in varied.rows if (each.name, each.writer) == (row.name, row.writer))


@cache
def versions_of(package: str, python: str, *, from_source: bool = False) -> list[str]:
    """Its final releases that this Python can install, oldest first."""
    found = set()
    for file in project_files(package):
        try:
            version = Version(file.version or "")
            fits = SpecifierSet(file.requires_python or "").contains(f"{python}.99")
        except (InvalidVersion, InvalidSpecifier):
            continue
        tags = (f"-cp{python.replace('.', '')}-", "-abi3-", "py3-none-")
        is_wheel = file.filename.endswith(".whl") and any(tag in file.filename for tag in tags)
        if fits and (is_wheel or from_source) and not (file.is_yanked or version.is_prerelease):
            found.add(version)
    return [str(version) for version in sorted(found)]
