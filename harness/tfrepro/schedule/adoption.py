"""Committing the releases and locks that `tfrepro refresh` found in another job.

Resolving may run a source package's own code, so that job has no right to push. Only data is
taken from it, and nothing that results rest on is replaced.
"""

from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from tfrepro.envs.lock import read_lock
from tfrepro.envs.shelf import COMMITTED_LOCKS
from tfrepro.envs.tpu import TPU_BUILDS
from tfrepro.errors import InputError
from tfrepro.files import MIB, read_text, write_text
from tfrepro.releases import DATA, RELEASE_LIST, number_of
from tfrepro.schedule.repository import committed_text, push_changes

_Version = Annotated[str, Field(pattern=r"^[0-9]+\.[0-9]+\.[0-9]+$")]


class _Release(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    version: _Version
    published: date
    python: str = Field(pattern=r"^3\.[0-9]+$")
    cpu_build: bool


class _ReleaseList(BaseModel):
    releases: list[_Release]


_VERSIONS = TypeAdapter(list[_Version])


def adopt(found: Path) -> list[str]:
    """Push what `found`, a copy of the package's data folder, adds. Names the new releases.

    Reads no case and no result: those may name a release that the list still lacks.
    """
    before = _committed_versions()
    push_changes(DATA, "Refresh the TensorFlow releases and locks", lambda: _copy_additions(found))
    return [version for version in _committed_versions() if version not in before]


def _copy_additions(found: Path) -> None:
    """Everything is read before anything is written."""
    texts = {path: _longer_list(path, found / path.name) for path in (RELEASE_LIST, TPU_BUILDS)}
    for path in (found / COMMITTED_LOCKS.name).rglob("*.txt"):
        target = DATA / path.relative_to(found)
        if not target.exists() or read_lock(target).provisional:
            texts[target] = str(read_lock(path))
    for path, text in texts.items():
        write_text(path, text)


def _longer_list(ours: Path, theirs: Path) -> str:
    """Ours may be the longer, if somebody else has pushed meanwhile."""
    old, new = read_text(ours, MIB), read_text(theirs, MIB)
    known, offered = _entries(ours, old), _entries(theirs, new)
    if offered.items() <= known.items():
        return old
    if known.items() <= offered.items():
        return new
    raise InputError(f"{theirs}: changes what {ours} already lists. Run `tfrepro refresh` again.")


def _committed_versions() -> list[str]:
    return list(_entries(RELEASE_LIST, committed_text(RELEASE_LIST)))


def _entries(path: Path, text: str) -> dict[str, _Release | None]:
    """By version. The list of TPU builds has nothing but versions."""
    pairs: list[tuple[str, _Release | None]]
    try:
        if path.name == TPU_BUILDS.name:
            pairs = [(version, None) for version in _VERSIONS.validate_json(text)]
        else:
            pairs = [
                (each.version, each) for each in _ReleaseList.model_validate_json(text).releases
            ]
    except ValidationError:
        raise InputError(f"{path}: is not a list that `tfrepro refresh` wrote.") from None
    if len({number_of(version) for version, _ in pairs}) < len(pairs):
        raise InputError(f"{path}: lists a release twice.")
    return dict(pairs)
