"""The files of a case's folder, and which of them each check gets."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from tfrepro.errors import InputError
from tfrepro.files import MIB, read_bytes

CASE_FILE = "case.yaml"
MAX_FILES = 2000
MAX_BYTES = 16 * MIB


def read_folder(folder: Path) -> dict[str, bytes]:
    """Every file that a script could use, by relative path."""
    files: dict[str, bytes] = {}
    total = 0
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not _is_clutter(name))
        for name in sorted(names):
            if _is_clutter(name) or name == CASE_FILE:
                continue
            path = Path(parent, name)
            files[path.relative_to(folder).as_posix()] = data = _read(path, folder.resolve().parent)
            total += len(data)
            if len(files) > MAX_FILES or total > MAX_BYTES:
                raise InputError(f"{folder}: is past the limit of {MAX_FILES} files and 16 MiB.")
    return files


def read_included(case: Path, name: str) -> dict[str, bytes]:
    """A package or module of the project that holds the folder of cases, under its own name."""
    path, project = (case / name).resolve(), case.resolve().parent.parent
    if project not in path.parents or any(map(_is_clutter, path.relative_to(project).parts)):
        raise InputError(f"{name} is not a package or module within {project}.")
    if not path.exists():
        raise InputError(f"{path} does not exist. Write the path from the case's folder.")
    if path.is_file():
        return {path.name: _read(path, project)}
    return {f"{path.name}/{inner}": data for inner, data in read_folder(path).items()}


def _read(path: Path, within: Path) -> bytes:
    if not path.is_file() or (path.is_symlink() and not path.resolve().is_relative_to(within)):
        raise InputError(f"{path}: is not a plain file within {within}.")
    data = read_bytes(path, MAX_BYTES)
    if path.suffix == ".py":
        # Python reads both forms alike, so they have one fingerprint. Data stays as it is.
        return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    return data


def files_for(
    scripts: Iterable[str], all_scripts: Iterable[str], files: Mapping[str, bytes]
) -> dict[str, bytes]:
    """The scripts, the folder's data, and each module or other script that these name.

    A cell gets nothing else, so adding or editing one check makes no other stale.
    """
    modules = {name for name in files if name.endswith(".py") and "/" not in name}
    optional = (modules | set(all_scripts)) - set(scripts)
    chosen = [name for name in files if name not in optional]
    for name in chosen:
        if name.endswith(".py"):
            named = sorted(other for other in optional if _names(files[name], other))
            optional.difference_update(named)
            chosen.extend(named)
    return {name: files[name] for name in sorted(chosen)}


def _names(source: bytes, module: str) -> bool:
    stem = PurePosixPath(module).stem.encode()
    if stem not in source:
        return False
    word = re.escape(stem)
    pattern = rb"\b(?:import|from)\s+(?:[\w. ]{1,80},){0,20} *%s\b|['\"/]%s(?:\.py)?['\"]" % (
        word,
        word,
    )
    return re.search(pattern, source) is not None


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "#")) or name.endswith(
        ("__pycache__", ".md", "~", ".orig", ".bak", "Thumbs.db")
    )
