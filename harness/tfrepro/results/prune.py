"""The records that no row reads, since their case, check or variant is gone."""

from collections import Counter
from collections.abc import Collection

from tfrepro.errors import InputError
from tfrepro.results.folder import Results


def orphans(results: Results, keys: Collection[str]) -> Counter[str]:
    """How many records each key has that is not one of `keys`."""
    recorded = (key for column in results.columns() for key in results.records(column))
    return Counter(key for key in recorded if key not in keys)


def prune(results: Results, keys: Collection[str]) -> Counter[str]:
    """Delete the orphans and return them. Everything is read before anything is written."""
    with results.exclusive():
        results.forget()
        gone = orphans(results, keys)
        kept = {
            column: {key: record for key, record in results.records(column).items() if key in keys}
            for column in results.columns()
        }
        if gone and not any(kept.values()):
            raise InputError(
                f"{results.folder}: has no record of any of these cases, so it may be another"
                " project's. Check --cases, or delete the folder yourself."
            )
        for column, records in kept.items():
            if records:
                results.write(column, records)
            else:
                results.remove(column)
    return gone
