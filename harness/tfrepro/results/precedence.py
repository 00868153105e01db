"""Which of several records of one cell is kept."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from tfrepro.files import digest
from tfrepro.judge.observation import Record


def best(records: Iterable[Record]) -> Record:
    """The later date wins, then the greater hash, but an error never beats anything else.

    Among records with one fingerprint, evidence beats a skip, and a race once caught stays caught.
    """
    alike = defaultdict(list)
    for record in records:
        alike[record.fingerprint].append(record)
    newest = max(alike.values(), key=lambda group: max(map(_rank, group)))
    return max(newest, key=lambda record: (record.caught, bool(record.observations), _rank(record)))


def supersedes(new: Record, old: Record) -> bool:
    """For a record just made, which is the later one whatever the clocks say."""
    return best([replace(old, date=""), new]) is new


def _rank(record: Record) -> tuple[bool, str, str]:
    return not record.error, record.date, digest(repr(record))
