"""What each release broke and fixed: the chart, and the release pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from tfrepro.envs.lock import Lock, Request
from tfrepro.envs.shelf import LockShelf
from tfrepro.judge.history import Change, ChangeKind
from tfrepro.judge.verdicts import Verdict
from tfrepro.matrix.table import Line, Table
from tfrepro.releases import Release, catalogue
from tfrepro.report.standing import Standing, word_at


@dataclass(frozen=True, slots=True)
class Entry:
    standing: Standing
    line: Line
    change: Change | None = None

    @property
    def counts(self) -> bool:
        """Only a case's reported bug, and only a boundary that lies at this very release."""
        is_exact = self.change is None or self.change.is_exact
        return is_exact and self.line is self.standing.lead and not self.standing.case.file.intended


@dataclass
class Entries:
    counted: dict[Standing, Entry] = field(default_factory=dict)
    others: dict[Standing, list[Entry]] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        if entry.counts:
            self.counted[entry.standing] = entry
        else:
            self.others.setdefault(entry.standing, []).append(entry)

    def __len__(self) -> int:
        return len(self.counted)


@dataclass
class ReleaseView:
    release: Release
    lock: Lock | None
    broke: Entries = field(default_factory=Entries)
    fixed: Entries = field(default_factory=Entries)
    otherwise: Entries = field(default_factory=Entries)
    still_broken: Entries = field(default_factory=Entries)
    cases_run: int = 0


def column_of(release: Release) -> Release:
    """The site has one column for each minor. Other patches show on the pages of their cases."""
    return release if release.moves else catalogue().newest[release.minor]


def release_views(
    table: Table, standings: Sequence[Standing], shelf: LockShelf
) -> list[ReleaseView]:
    columns = sorted({column_of(release) for release in table.releases})
    views = {column: ReleaseView(column, shelf.find(Request(column))) for column in columns}
    for standing in standings:
        for release in standing.lead.history.verdicts.keys() & views.keys():
            views[release].cases_run += 1
        for line in standing.bug_lines:
            _add_line(views, standing, line)
    return list(views.values())


def _add_line(views: dict[Release, ReleaseView], standing: Standing, line: Line) -> None:
    regressed = set()
    for change in line.history.changes:
        view = views[column_of(change.after)]
        if change.kind is ChangeKind.REGRESSION and change.is_exact:
            regressed.add(view.release)
        entries = {
            ChangeKind.REGRESSION: view.broke,
            ChangeKind.FIX: view.fixed,
            ChangeKind.BROKE_DIFFERENTLY: view.otherwise,
        }
        entries[change.kind].add(Entry(standing, line, change))
    for release, view in views.items():
        if word_at(line, release) == Verdict.BUG and release not in regressed:
            view.still_broken.add(Entry(standing, line))
