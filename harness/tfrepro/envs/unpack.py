"""Run as a program: download TensorFlow's wheel, and unpack it on two cores where uv uses one.

Standard input has the wheel's address, which may hold a token. If this fails, uv takes over.
"""

import hashlib
import os
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO

from installer.scripts import Script
from installer.utils import parse_entrypoints
from isal import isal_zlib

from tfrepro.envs.bytecode import compile_modules, core_modules
from tfrepro.envs.http import session_for

_CHUNK_BYTES = 1 << 20
_MODULES_AT_ONCE = 30
# uv's own default for a read.
_TIMEOUT_SECONDS = 30


def main(python: str, site_packages: str, *hashes: str) -> None:
    with tempfile.TemporaryFile(dir=Path(python).parent) as wheel:
        if _download(sys.stdin.read(), wheel) not in hashes:
            raise ValueError("the wheel does not have the hash that its lock names")
        unpack(wheel, Path(python), site_packages)


def _download(url: str, file: IO[bytes]) -> str:
    """Returns the hash."""
    digest = hashlib.sha256()
    timeout = int(os.environ.get("UV_HTTP_TIMEOUT") or _TIMEOUT_SECONDS)
    with session_for(url, os.environ).get(url, stream=True, timeout=timeout) as response:
        response.raise_for_status()
        for chunk in response.iter_content(_CHUNK_BYTES):
            digest.update(chunk)
            file.write(chunk)
    return digest.hexdigest()


def unpack(wheel: IO[bytes], python: Path, site_packages: str) -> None:
    with zipfile.ZipFile(wheel) as archive, ThreadPoolExecutor(1) as beside:
        members = [member for member in archive.infolist() if not member.is_dir()]
        if any(_leaves_site_packages(member.filename) for member in members):
            raise ValueError("the wheel has files for other folders")
        # One library is two thirds of the bytes.
        members.remove(largest := max(members, key=lambda member: member.file_size))
        library = beside.submit(_extract, archive, [largest], site_packages)
        _extract(archive, members, site_packages)
        for member in [largest, *members]:
            if member.filename.partition("/")[2] == "entry_points.txt":
                _write_commands(archive.read(member).decode(), python)
        # This core is idle until the library is there. The first import's compiler is too late
        # for the end of the list.
        modules = core_modules(Path(site_packages))[::-1]
        for start in range(0, len(modules), _MODULES_AT_ONCE):
            if not library.done():
                compile_modules(python, modules[start : start + _MODULES_AT_ONCE])
        library.result()


def _leaves_site_packages(name: str) -> bool:
    top = name.partition("/")[0]
    return not top or top.endswith(".data") or "/../" in f"/{name}"


def _extract(archive: zipfile.ZipFile, members: Iterable[zipfile.ZipInfo], target: str) -> None:
    made = set()
    for member in members:
        path = f"{target}/{member.filename}"
        if (folder := path.rpartition("/")[0]) not in made:
            os.makedirs(folder, exist_ok=True)
            made.add(folder)
        is_program = bool(member.external_attr >> 16 & 0o111)
        with archive.open(member) as source, _created(path, is_program) as file:
            if member.file_size > _CHUNK_BYTES:
                _copy_reading_ahead(source, file)
            else:
                file.write(source.read())


def _copy_reading_ahead(source: IO[bytes], file: IO[bytes]) -> None:
    with ThreadPoolExecutor(1) as reader:
        ahead = reader.submit(source.read, _CHUNK_BYTES)
        while chunk := ahead.result():
            ahead = reader.submit(source.read, _CHUNK_BYTES)
            file.write(chunk)


def _write_commands(entry_points: str, python: Path) -> None:
    for entry_point in parse_entrypoints(entry_points):
        name, text = Script(*entry_point).generate(str(python), "posix")
        with _created(f"{python.parent}/{name}", is_program=True) as file:
            file.write(text)


def _created(path: str, is_program: bool) -> IO[bytes]:
    mode = 0o777 if is_program else 0o666
    try:
        return open(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb")
    except FileExistsError:
        # Another package's file may be a link into the cache that environments share.
        os.unlink(path)
        return _created(path, is_program)


if __name__ == "__main__":
    # Twice as fast as zlib, and zipfile has no setting for it.
    vars(zipfile).update(zlib=isal_zlib, crc32=isal_zlib.crc32)
    main(*sys.argv[1:])
