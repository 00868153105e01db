"""Writing the site into a folder that may also hold somebody's own files.

A manifest keeps the hash of each file that was written. Only a file that still has such a hash
is replaced or deleted.
"""

import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from tfrepro.errors import HarnessError, InputError
from tfrepro.files import MIB, read_bytes, write_text

MANIFEST = ".tfrepro-site.json"
_HASHES = TypeAdapter(dict[str, list[str]])


def write_site(folder: Path, files: Mapping[str, str], keep_out: Iterable[Path] = ()) -> None:
    """Raises InputError, before any change, if a file that is not its own is in the way."""
    for other in keep_out:
        if folder.resolve().is_relative_to(other.resolve()):
            raise InputError(f"{folder}: lies in {other}. Give --out a folder outside it.")
    try:
        _write(folder, {name: text.encode(errors="replace") for name, text in files.items()})
    except OSError as error:
        path = error.filename or folder
        raise HarnessError(f"{path}: cannot be written: {error.strerror}.") from error


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    subfolders = {(folder / name).parent for name in files}
    for each in sorted({folder, *subfolders}):
        if (each.exists() and not each.is_dir()) or (each != folder and each.is_symlink()):
            raise _in_the_way(each)
    owned = _read_manifest(folder / MANIFEST)
    wanted = {name: _hash(data) for name, data in files.items()}
    present = {name: _hash_of(folder / name) for name in files}
    for name, found in present.items():
        if found is not None and found not in (wanted[name], *owned.get(name, ())):
            raise _in_the_way(folder / name)
    # Both the old and the new are claimed first, so that an interrupted build can be repeated.
    _write_manifest(folder, owned | {n: [*owned.get(n, ()), new] for n, new in wanted.items()})
    for each in subfolders:
        each.mkdir(exist_ok=True)
    for name, data in files.items():
        if present[name] != wanted[name]:
            _replace(folder / name, data)
    for name in owned.keys() - files.keys():
        path = folder / name
        if path.parent in subfolders and _hash_of(path) in owned[name]:
            path.unlink()
    _write_manifest(folder, {name: [new] for name, new in wanted.items()})


def _replace(path: Path, data: bytes) -> None:
    """Whole or not at all. Unlike results, thousands of pages are not worth a sync each."""
    draft = path.with_name(f".tfrepro-{_hash(data)}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _in_the_way(path: Path) -> InputError:
    return InputError(
        f"{path}: is in the way, and is not as tfrepro wrote it. Move it, or give --out another"
        " folder. Nothing was changed."
    )


def _read_manifest(path: Path) -> dict[str, list[str]]:
    try:
        return _HASHES.validate_json(read_bytes(path, 64 * MIB)) if path.exists() else {}
    except ValidationError:
        raise _in_the_way(path) from None


def _write_manifest(folder: Path, hashes: dict[str, list[str]]) -> None:
    write_text(folder / MANIFEST, _HASHES.dump_json(hashes).decode())


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


def _hash_of(path: Path) -> str | None:
    """None if nothing is there, and empty for what is not a plain file."""
    if path.is_symlink() or (path.exists() and not path.is_file()):
        return ""
    return _hash(path.read_bytes()) if path.exists() else None
