"""Where each case stands: the line that speaks for it, its state and its workarounds."""

from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum
from functools import cached_property

from tfrepro.cases.case import Case, Row
from tfrepro.cases.model import DEFAULT_KERAS, LEGACY_KERAS
from tfrepro.devices import Device
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.cell import Cell
from tfrepro.matrix.table import Line, Table
from tfrepro.releases import Release, catalogue
from tfrepro.report.fixes import Fix, keras_fix, named_keras, release_fix
from tfrepro.results.folder import PLATFORM

NEVER_RUN = "never run"


class State(StrEnum):
    BROKEN = "still broken"
    FIXED = "fixed"
    OPEN = "fix unknown"
    """It was the bug, and no later release shows either the bug or a pass."""
    INTENDED = "intended"
    WAITING = "waiting for a runner"
    NOT_REPRODUCED = "not reproduced"
    STALE = "stale"
    NOT_RUN = "not run"


@dataclass(frozen=True)
class Workaround:
    row: Row
    proven: str
    """The releases where it passes and its target is the bug, or nothing."""

    @cached_property
    def changed_lines(self) -> dict[str, list[int]]:
        """For each script, the numbers of the lines that its target's script lacks."""
        originals = list(scripts_of(self.row.targets[0]).values())
        scripts = scripts_of(self.row)
        changed: dict[str, list[int]] = {name: [] for name in scripts}
        for name, old in zip(reversed(scripts), reversed(originals), strict=False):
            edits = SequenceMatcher(None, old.split("\n"), scripts[name].split("\n")).get_opcodes()
            for edit, _, _, start, end in edits:
                if edit != "equal":
                    changed[name] += range(start + 1, end + 1)
        return changed


@dataclass(frozen=True, eq=False)
class Standing:
    table: Table
    case: Case
    newest: Release | None
    """The newest published release of the table: what "still" refers to."""

    @cached_property
    def lines(self) -> list[Line]:
        """Without the empty CPU line of a row that has run on an accelerator."""
        lines = self.table.lines[self.case]
        ran = {line.row for line in lines if line.history.verdicts}
        return [line for line in lines if not (line.row in ran and _awaited(line))]

    @cached_property
    def bug_lines(self) -> list[Line]:
        """Controls and workarounds tell of no regression and no fix."""
        return [line for line in self.lines if not line.row.check.target]

    @cached_property
    def lead(self) -> Line:
        """The reported bug."""
        return self.line_of(next(iter(self.case.checks)))

    def line_of(self, check: str) -> Line:
        """The plainest line of the check that shows the bug or, failing that, any evidence."""
        return min(
            (line for line in self.lines if line.row.name == check),
            key=lambda line: (
                not line.releases_with(Verdict.BUG),
                not line.history.verdicts,
                line.row.keras != DEFAULT_KERAS,
                line.row.writer not in (None, self.case.file.reported_on),
            ),
        )

    @cached_property
    def state(self) -> State:
        return self.state_of(self.lead)

    def state_of(self, line: Line) -> State:
        """By published releases: a fix in `nightly` is not yet one that anybody can pin."""
        verdicts = {r: v for r, v in sorted(line.history.verdicts.items()) if not r.moves}
        if Verdict.BUG not in verdicts.values():
            return _state_without_bug(line)
        if self.case.file.intended:
            return State.INTENDED
        if self.fixed_in(line):
            return State.FIXED
        last = max(verdicts)
        is_newest = self.newest is not None and last.minor >= self.newest.minor
        return State.BROKEN if is_newest and verdicts[last] is Verdict.BUG else State.OPEN

    def fixed_in(self, line: Line) -> str:
        """The first release known to pass after the last with the bug, such as "2.4"."""
        fix = self._fix(line)
        return fix.version if fix else ""

    def fix_phrase(self, line: Line) -> str:
        return str(self._fix(line) or "")

    def _fix(self, line: Line) -> Fix | None:
        return keras_fix(line, self.siblings) or release_fix(line)

    def siblings(self, line: Line) -> list[Line]:
        """The lines that differ from this one in their Keras at most."""
        return [other for other in self.lines if _place(other) == _place(line)]

    def broken_siblings(self, line: Line) -> list[Line]:
        others = (other for other in self.siblings(line) if other is not line)
        return [other for other in others if self.state_of(other) is State.BROKEN]

    @cached_property
    def sentence(self) -> str:
        return self.sentence_of(self.lead)

    def sentence_of(self, line: Line) -> str:
        """The line's history, with how it was run."""
        history = self.history_of(line)
        return f"{manner(line)}: {history}" if manner(line) and line.history.verdicts else history

    def history_of(self, line: Line) -> str:
        if hardware := _awaited(line):
            return f"waiting for a runner with {hardware}"
        if not any(judged.record for judged in line.cells.values()) and _can_run(line):
            return State.NOT_RUN.value
        fix = None if line.row.check.target else keras_fix(line, self.siblings)
        return self.table.sentence(line) + (f", {fix}" if fix else "")

    def workarounds(self, line: Line) -> list[Workaround]:
        """Those that are proven first."""
        proven = {
            own.row: line.history.ranges(self.table.proven(own))
            for own in self.lines
            if line.row in own.row.targets
            and (own.device, own.platform) == (line.device, line.platform)
        }
        found = [Workaround(row, proven.get(row, "")) for row in line.row.workarounds]
        return sorted(found, key=lambda workaround: not workaround.proven)


def standings(table: Table) -> list[Standing]:
    ran = {judged.cell.release for judged in table.cells if judged.record}
    newest = max((release for release in ran if not release.moves), default=None)
    return [Standing(table, case, newest) for case in table.lines]


def word_at(line: Line, release: Release) -> str:
    return judged.word if (judged := line.cells.get(release)) else NEVER_RUN


def manner(line: Line) -> str:
    """What sets the line apart from a plain run, such as "with Keras 3.7.0"."""
    row = line.row
    parts = [
        row.keras == LEGACY_KERAS and "with legacy Keras",
        bool(named_keras(row)) and f"with Keras {row.keras}",
        row.writer and f"written by {row.writer.label}",
        line.device is not Device.CPU and f"on a {line.device.upper()}",
        line.platform != PLATFORM and f"on {line.platform}",
    ]
    return ", ".join(part for part in parts if part)


def line_name(line: Line) -> str:
    return " ".join(filter(None, [line.row.name, manner(line), "(simulated)" * line.simulated]))


def scripts_of(row: Row) -> dict[str, str]:
    """The row's Python files, with its steps last and in their order."""
    steps = [step.script.removeprefix("./") for step in row.steps]
    names = [name for name in row.files if name.endswith(".py") and name not in steps]
    names += [name for name in steps if name in row.files]
    return {name: row.files[name].decode(errors="replace") for name in names}


def _place(line: Line) -> tuple[object, ...]:
    return line.row.name, line.row.writer, line.device, line.platform


def _state_without_bug(line: Line) -> State:
    if line.releases_with(Verdict.BUG):
        return State.OPEN
    if any(judged.stale for judged in line.cells.values()):
        return State.STALE
    if line.history.verdicts:
        return State.NOT_REPRODUCED
    return State.WAITING if _awaited(line) else State.NOT_RUN


def _can_run(line: Line) -> bool:
    return not all(Cell(line.row, each, line.device).skip_reason for each in catalogue().published)


def _awaited(line: Line) -> str:
    """The hardware that the line's row needs and a CPU is not, or nothing."""
    if line.device is not Device.CPU or line.history.verdicts:
        return ""
    requires = line.row.check.requires
    if requires.device and Device.CPU not in requires.device:
        return " or ".join(f"a {device.upper()}" for device in requires.device)
    return "physical devices" if requires.physical else ""
