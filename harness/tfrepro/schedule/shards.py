"""A shard: what one job added to the results, in a folder named after that job."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tfrepro.errors import InputError
from tfrepro.files import read_text, write_text
from tfrepro.report.markdown import FILE_NAME
from tfrepro.results.folder import MAX_FILE_BYTES, Results
from tfrepro.schedule.repository import uncommitted_files

# It also gives a job that changed nothing something to deliver.
_OUTCOME = "outcome"


@dataclass(frozen=True)
class Delivery:
    usable: list[Path]
    troubles: dict[str, str]
    """What went wrong, by the name of the job."""


def pack(results: Results, shard: Path, succeeded: bool) -> list[Path]:
    """Copy the files that this job changed: its own column, and the locks that it resolved."""
    changed = [path for path in uncommitted_files(results.folder) if path.name != FILE_NAME]
    for path in changed:
        inside = path.resolve().relative_to(results.folder.resolve())
        write_text(shard / inside, read_text(path, MAX_FILE_BYTES))
    write_text(shard / _OUTCOME, "success" if succeeded else "failure")
    return changed


def collect(folder: Path, planned: Sequence[str] = ()) -> Delivery:
    """A shard that is missing or cannot be read loses its own column and no other."""
    usable, troubles = [], dict.fromkeys(planned, "delivered nothing")
    for shard in sorted(folder.glob("*/")):
        try:
            succeeded = read_text(shard / _OUTCOME, MAX_FILE_BYTES) == "success"
            _read_all(Results(shard))
        except InputError as error:
            troubles[shard.name] = f"was left out: {error}"
            continue
        usable.append(shard)
        if succeeded:
            troubles.pop(shard.name, None)
        else:
            troubles[shard.name] = "failed; what it recorded is kept"
    return Delivery(usable, troubles)


def mergeable(folders: Sequence[Path]) -> list[Path]:
    """Those that exist, or none if no cell is in any of them, which `merge` would refuse."""
    present = [folder for folder in folders if folder.is_dir()]
    return present if any(Results(folder).columns() for folder in present) else []


def _read_all(results: Results) -> None:
    results.kept_locks()
    for column in results.columns():
        results.records(column)
