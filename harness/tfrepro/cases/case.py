"""A loaded case, and its rows: each check in each of its variants."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from tfrepro.cases.model import DEFAULT_KERAS, LEGACY_KERAS, CaseFile, Check, Step, Symptom
from tfrepro.releases import FIRST_DEFAULT_MINOR, Release, catalogue

PLAIN_VARIANT = "default"
"""What `case.yaml` calls the variant `""`."""


@dataclass(frozen=True, eq=False)
class Case:
    folder: Path
    file: CaseFile
    checks: Mapping[str, Check]
    """As in `file`, with what controls and workarounds inherit filled in."""
    files: Mapping[str, Mapping[str, bytes]]
    """For each check, the files of the folder that its cells get."""
    included: Mapping[str, bytes]
    """Files from elsewhere in the project, which every cell gets."""

    @cached_property
    def slug(self) -> str:
        return self.folder.absolute().name

    @cached_property
    def rows(self) -> list["Row"]:
        return [
            Row(self, name, check, keras, writer)
            for name, check in self.checks.items()
            for keras in check.keras
            for writer in writers(check)
        ]

    @cached_property
    def reported_releases(self) -> list[Release]:
        """The releases before the default columns that a full run adds for this case."""
        first = self.file.reported_on
        if first is None or first.minor >= FIRST_DEFAULT_MINOR:
            return []
        later = catalogue().newest.values()
        return [first, *(r for r in later if first.minor < r.minor < FIRST_DEFAULT_MINOR)]


@dataclass(frozen=True, eq=False)
class Row:
    case: Case = field(repr=False)
    name: str
    check: Check = field(repr=False)
    keras: str
    writer: Release | None

    @cached_property
    def variant(self) -> str:
        keras = {DEFAULT_KERAS: "", LEGACY_KERAS: "legacy-keras"}.get(
            self.keras, f"keras-{self.keras}"
        )
        return "+".join(filter(None, [keras, f"from-{self.writer}" if self.writer else ""]))

    @cached_property
    def key(self) -> str:
        """Its name in results and on the command line."""
        return "/".join(filter(None, [self.case.slug, self.name, self.variant]))

    @property
    def title(self) -> str:
        return f"{self.name} [{self.variant}]" if self.variant else self.name

    @property
    def symptom(self) -> Symptom:
        assert self.check.symptom is not None, "the loader gives every check a symptom"
        return self.check.symptom

    @cached_property
    def files(self) -> Mapping[str, bytes]:
        return {**self.case.included, **self.case.files[self.name]}

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """Its processes, each with all that it takes from the check and the variant."""
        check = self.check
        inherited = {name: getattr(check, name) for name in ("packages", "env", "workers")}
        inherited |= {"launcher": check.launcher, "keras": self.keras}
        return tuple(
            step.model_copy(
                update={k: v for k, v in inherited.items() if k not in step.model_fields_set}
            )
            for step in check.steps or [Step(script=check.script)]
        )

    @cached_property
    def controls(self) -> list["Row"]:
        return self._counterparts(
            [name for name, check in self.case.checks.items() if check.control_for == self.name]
        )

    @cached_property
    def workarounds(self) -> list["Row"]:
        return self._counterparts(
            [name for name, check in self.case.checks.items() if check.workaround_for == self.name]
        )

    @cached_property
    def targets(self) -> list["Row"]:
        """The rows that this one is a control or a workaround for."""
        return [row for row in self.case.rows if self in (*row.controls, *row.workarounds)]

    def _counterparts(self, names: list[str]) -> list["Row"]:
        """Those checks in this row's variant, else in the plain one, else in all that they have."""
        found: list[Row] = []
        for name in names:
            rows = {row.variant: row for row in self.case.rows if row.name == name}
            alike = rows.get(self.variant) or rows.get("")
            found += [alike] if alike else rows.values()
        return found


def writers(check: Check) -> list[Release | None]:
    own = next((step.tf for step in check.steps if step.tf), None)
    return [*own.select()] if own else [None]
