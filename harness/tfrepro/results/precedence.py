"""Which of several records of one cell is kept."""

from collections import defaultdict
from collections.abc import Iterable

from tfrepro.files import digest
from tfrepro.judge.observation import Record


def best(records: Iterable[Record]) -> Record:
    """Evidence beats a skip, and a skip an error. Then the later date wins, then the greater hash.

    Among records with one fingerprint, a race that was caught stays caught.
    """
    alike = defaultdict(list)
    for record in records:
        alike[record.fingerprint].append(record)
    newest = max(alike.values(), key=lambda group: max(map(_rank, group)))
    return max(newest, key=lambda record: (record.caught, _rank(record)))


def _rank(record: Record) -> tuple[bool, bool, str, str]:
    return bool(record.observations), bool(record.skipped), record.date, digest(repr(record))
