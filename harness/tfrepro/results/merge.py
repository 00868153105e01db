"""Joining results from several machines, to the same bytes in any order."""

from collections import defaultdict
from collections.abc import Sequence

from tfrepro.envs.lock import Lock
from tfrepro.errors import InputError
from tfrepro.judge.observation import Record
from tfrepro.results.folder import PLATFORM, Column, Results
from tfrepro.results.precedence import best


def merge(sources: Sequence[Results], target: Results) -> None:
    """Everything is read before anything is written, so a damaged source changes nothing."""
    for source in sources:
        if not source.folder.is_dir():
            raise InputError(f"{source.folder}: no such folder.")
    if not any(source.columns() for source in sources):
        folders = ", ".join(str(source.folder) for source in sources)
        raise InputError(f"{folders}: no results lie there, as {PLATFORM}/cpu/2.15.1.json would.")
    with target.exclusive():
        records: dict[Column, dict[str, list[Record]]] = defaultdict(lambda: defaultdict(list))
        locks: dict[str, list[Lock]] = defaultdict(list)
        for results in (*sources, target):
            for column in results.columns():
                for key, record in results.records(column).items():
                    records[column][key].append(record)
            for name, lock in results.kept_locks().items():
                locks[name].append(lock)
        for name, rivals in locks.items():
            target.keep_lock(name, max(rivals, key=lambda lock: (lock.as_of, str(lock))))
        for column, cells in records.items():
            target.write(column, {key: best(set(rivals)) for key, rivals in cells.items()})
