"""What a run's shards tell that the committed results do not."""

import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro.envs.shelf import LockShelf
from tfrepro.judge.history import Change, History
from tfrepro.judge.verdicts import has_drifted
from tfrepro.matrix.project import Project
from tfrepro.matrix.table import Judged, Line, Table
from tfrepro.results.folder import Results
from tfrepro.results.merge import merge
from tfrepro.schedule.shards import mergeable


@dataclass(frozen=True)
class News:
    changes: list[tuple[Line, Change]]
    drift: list[tuple[Line, Judged, Judged]]
    """The cell as it was and as it is."""

    def __bool__(self) -> bool:
        return bool(self.changes or self.drift)


def tables_around(project: Project, shards: Sequence[Path]) -> tuple[Table, Table]:
    """The table before and after merging. The project's results stay as they are."""
    rows = project.rows()
    with tempfile.TemporaryDirectory() as folder:
        merged = Results(Path(folder))
        if sources := mergeable([project.results.folder, *shards]):
            merge([Results(each) for each in sources], merged)
        after = Table.read(rows, merged, LockShelf([merged.locks]))
    return Table.read(rows, project.results, project.shelf), after


def news_between(before: Table, after: Table) -> News:
    """Both tables have the same rows, so an edit of case.yaml alone is never news."""
    earlier = {_place(line): line for lines in before.lines.values() for line in lines}
    news = News([], [])
    for line in (line for lines in after.lines.values() for line in lines):
        old = earlier.get(_place(line))
        news.changes.extend((line, change) for change in _new_changes(old, line))
        for release, now in sorted(line.cells.items()):
            was = old.cells.get(release) if old else None
            if was and not now.stale and has_drifted(was.judgement, now.judgement):
                news.drift.append((line, was, now))
    return news


def _new_changes(old: Line | None, line: Line) -> Iterator[Change]:
    # Stale cells count here, or running an edited script would announce its old history again.
    verdicts = {release: judged.verdict for release, judged in old.cells.items()} if old else {}
    history = History(verdicts, line.history.columns)
    known = {(change.kind, change.after) for change in history.changes}
    for change in line.history.changes:
        is_unexpected = any(line.cells[end].unexpected for end in (change.before, change.after))
        # What a row's first run shows is news only where its case did not say so.
        if (change.kind, change.after) not in known and (history.verdicts or is_unexpected):
            yield change


def _place(line: Line) -> tuple[object, ...]:
    return line.row, line.device, line.platform
