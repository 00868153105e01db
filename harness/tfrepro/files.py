"""Reading users' files within a limit, and replacing files so that no reader sees half of one."""

import contextlib
import glob
import hashlib
import json
import os
import secrets
import time
from pathlib import Path

from tfrepro.errors import HarnessError, InputError

MIB = 1 << 20

_DRAFT_LIFE_SECONDS = 60


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            # A pipe has no size, so it is read up to the limit.
            data = b"" if too_large else file.read(-1 if path.is_file() else limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if too_large or len(data) > limit:
        raise InputError(f"{path}: is larger than the limit of {limit / MIB:g} MiB.")
    return data


def read_text(path: Path, limit: int) -> str:
    """The file's UTF-8 text without its byte-order mark. Line endings are kept."""
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}:{line}: is not UTF-8. Save the file as UTF-8.") from error


def write_text(path: Path, text: str) -> None:
    """Replace the file atomically. A file that already holds `text` is left alone."""
    data = text.encode()
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        if path.is_file() and path.read_bytes() == data:
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                file.write(data)
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        _remove_abandoned_drafts(path)
    except OSError as error:
        raise HarnessError(f"{path}: cannot be written: {error.strerror}.") from error


def _remove_abandoned_drafts(path: Path) -> None:
    """A writer that is killed leaves its draft. A young one may be a living writer's."""
    for draft in path.parent.glob(f".{glob.escape(path.name)}.*.tmp"):
        with contextlib.suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _DRAFT_LIFE_SECONDS:
                draft.unlink()


def digest(*parts: object) -> str:
    """A short hash of JSON values. Fingerprints rest on it: changing it makes all results stale."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
