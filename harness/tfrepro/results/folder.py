"""A results folder: `<platform>/<device>/<release>.json`, and `locks/` for what was resolved."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config

from tfrepro.devices import Device
from tfrepro.envs.lock import Lock, read_lock
from tfrepro.errors import HarnessError, InputError
from tfrepro.files import MIB, read_text, write_text
from tfrepro.judge.observation import Record
from tfrepro.releases import Release, catalogue
from tfrepro.results.precedence import best

FORMAT = 1
PLATFORM = "linux-x86_64"
"""The one platform on which cells run."""
MAX_FILE_BYTES = 256 * MIB


class Column(NamedTuple):
    release: Release
    device: Device = Device.CPU
    platform: str = PLATFORM


@with_config(ConfigDict(extra="forbid"))
@dataclass
class _File:
    format: int
    platform: str
    device: Device
    release: str
    cells: dict[str, Record]


@dataclass
class _AnyFormat:
    format: int


_FILE = TypeAdapter(_File)
_ANY_FORMAT = TypeAdapter(_AnyFormat)
# Dates are compared as text, so one in another zone or spelling could win a merge wrongly.
_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d:\d\dZ)?", re.ASCII)


class Results:
    """Files are read once, when first needed. Writing rereads them under a lock."""

    def __init__(self, folder: Path) -> None:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: is not a folder, so it cannot hold results.")
        self.folder = folder
        self.locks = folder / "locks"
        self._records: dict[Column, dict[str, Record]] = {}

    def columns(self) -> list[Column]:
        found = []
        for device in Device:
            for path in self.folder.glob(f"*/{device}/[!.]*.json"):
                if (release := catalogue().by_name.get(path.stem)) is None:
                    raise InputError(
                        f"{path}: is not named after a release that this tfrepro knows."
                        " Upgrade tfrepro, or move the file away."
                    )
                found.append(Column(release, device, path.parent.parent.name))
        return sorted(found)

    def records(self, column: Column) -> Mapping[str, Record]:
        """By row key."""
        if column not in self._records:
            self._records[column] = self._read(column)
        return self._records[column]

    def update(self, column: Column, records: Mapping[str, Record]) -> None:
        """Add the records of a run, keeping whatever another run has written meanwhile."""
        with self.exclusive():
            known, stored = self.records(column), self._read(column)
            for key, record in records.items():
                # The run has weighed its record against the one it saw, whatever the clocks say.
                seen = key not in stored or stored[key] == known.get(key)
                stored[key] = record if seen else best([stored[key], record])
            self.write(column, stored)

    def write(self, column: Column, records: dict[str, Record]) -> None:
        """One line a cell, so that a diff shows which changed."""
        file = _File(FORMAT, column.platform, column.device, column.release.name, records)
        document = _FILE.dump_python(file, mode="json", exclude_defaults=True)
        cells = [
            f" {_json(key)}: {_json(value)}" for key, value in sorted(document.pop("cells").items())
        ]
        head = _json(document).removesuffix("}")
        write_text(self._path(column), f'{head}, "cells": {{\n' + ",\n".join(cells) + "\n}}\n")
        self._records[column] = records

    def remove(self, column: Column) -> None:
        self._path(column).unlink()
        self._records.pop(column, None)

    def keep_lock(self, name: str, lock: Lock) -> None:
        """Fingerprints rest on a lock that was resolved on request, so it lies beside them."""
        write_text(self.locks / name, str(lock))

    def kept_locks(self) -> dict[str, Lock]:
        paths = self.locks.rglob("*.txt")
        return {path.relative_to(self.locks).as_posix(): read_lock(path) for path in paths}

    def forget(self) -> None:
        """Read the files again when they are next needed."""
        self._records.clear()

    @contextlib.contextmanager
    def exclusive(self) -> Iterator[None]:
        """Keep other writers out. Locking the folder itself leaves no file behind."""
        import fcntl

        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            handle = os.open(self.folder, os.O_RDONLY)
        except OSError as error:
            raise HarnessError(f"{self.folder}: cannot be written: {error.strerror}.") from error
        try:
            fcntl.flock(handle, fcntl.LOCK_EX)
            yield
        finally:
            os.close(handle)

    def _path(self, column: Column) -> Path:
        return self.folder / column.platform / column.device / f"{column.release}.json"

    def _read(self, column: Column) -> dict[str, Record]:
        path = self._path(column)
        if not path.exists():
            return {}
        text = read_text(path, MAX_FILE_BYTES)
        try:
            file = _FILE.validate_json(text)
        except ValidationError as error:
            with contextlib.suppress(ValidationError):
                _check_format(path, _ANY_FORMAT.validate_json(text).format)
            problem = error.errors()[0]
            at = ".".join(map(str, problem["loc"]))
            raise _damaged(path, f"{at}{at and ': '}{problem['msg']}") from None
        _check_format(path, file.format)
        if (file.release, file.device, file.platform) != (column.release.name, *column[1:]):
            held = f"{file.platform}/{file.device}/{file.release}.json"
            raise InputError(f"{path}: holds the results of {held}. Move it there.")
        for key, record in file.cells.items():
            if not _DATE.fullmatch(record.date):
                raise _damaged(path, f"cells.{key}.date: is not written as 2027-01-31T23:59:00Z")
        return file.cells


def _damaged(path: Path, cause: str) -> InputError:
    return InputError(
        f"{path}: is damaged ({cause})."
        " Restore it from version control, or delete it and run its column again."
    )


def _check_format(path: Path, found: int) -> None:
    if found != FORMAT:
        raise InputError(
            f"{path}: has format {found}, and this tfrepro reads format {FORMAT}. Upgrade tfrepro."
        )


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
