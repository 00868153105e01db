"""Bringing the committed release list and locks up to date with the index."""

import json
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import date

from packaging.version import InvalidVersion, Version

from tfrepro.envs.listing import NotListedError, project_files
from tfrepro.envs.lock import Build, Request, read_lock
from tfrepro.envs.resolve import has_no_solution, resolve_base
from tfrepro.envs.shelf import COMMITTED_LOCKS
from tfrepro.envs.store import Store
from tfrepro.envs.tpu import TPU_BUILDS, tpu_builds
from tfrepro.errors import HarnessError
from tfrepro.files import write_text
from tfrepro.processes import CommandError
from tfrepro.releases import RELEASE_LIST, catalogue

# From each minor on, the Python that it and its packages of the time all have wheels for.
_PYTHON_FROM = {(2, 0): 7, (2, 3): 8, (2, 5): 9, (2, 8): 10, (2, 12): 11}


def refresh(store: Store) -> list[str]:
    """Add new releases, lock the default columns that have no final lock, and say what changed.

    A listed release and a final lock never change, since results rest on them.
    """
    entries = {e["version"]: e for e in json.loads(RELEASE_LIST.read_bytes())["releases"]}
    added = {version: e for version, e in _published().items() if version not in entries}
    entries |= added
    lines = [json.dumps(entries[version]) for version in sorted(entries, key=Version)]
    write_text(RELEASE_LIST, '{"releases": [\n  ' + ",\n  ".join(lines) + "\n]}\n")
    catalogue.cache_clear()
    requests_ = [Request(r, build) for build in (Build.CPU, Build.GPU) for r in catalogue().default]
    with ThreadPoolExecutor(4) as pool:
        locked = list(pool.map(lambda request: _lock(request, store), requests_))
    return [*(f"added {version}" for version in added), *filter(None, locked), *_add_tpu_builds()]


def _add_tpu_builds() -> list[str]:
    try:
        published = {str(version) for version in _linux_wheels("tensorflow-tpu")}
    except NotListedError:
        return []
    known = tpu_builds()
    write_text(TPU_BUILDS, json.dumps(sorted(known | published, key=Version)) + "\n")
    tpu_builds.cache_clear()
    return [f"added {version} (tpu)" for version in sorted(published - known, key=Version)]


def _lock(request: Request, store: Store) -> str:
    path = COMMITTED_LOCKS / request.lock_path
    known = read_lock(path) if path.exists() else None
    if known and not known.provisional:
        return ""
    try:
        lock = resolve_base(request, store)
    except CommandError as error:
        # Two releases have had an extra that cannot be installed. That must not hold up the CPU.
        if request.build is Build.GPU and has_no_solution(error.output, request):
            return f"could not lock {request}: its CUDA packages do not resolve"
        raise
    if known and lock.provisional and lock.digest == known.digest:
        return ""
    write_text(path, str(lock))
    return f"locked {request}{' (provisional)' if lock.provisional else ''}"


def _published() -> dict[str, dict[str, object]]:
    cpu_wheels = _linux_wheels("tensorflow-cpu")
    entries: dict[str, dict[str, object]] = {}
    for version, wheels in sorted(_linux_wheels("tensorflow").items()):
        preferred = max(p for first, p in _PYTHON_FROM.items() if version.release >= first)
        python = min((p for p in wheels if p >= preferred), default=max(wheels))
        cpu_upload = cpu_wheels.get(version, {}).get(python)
        entries[str(version)] = {
            "version": str(version),
            "published": str(max(wheels[python], cpu_upload or date.min)),
            "python": f"3.{python}",
            "cpu_build": cpu_upload is not None,
        }
    return entries


def _linux_wheels(project: str) -> dict[Version, dict[int, date]]:
    """For each final release from 2.0: the day on which each Python's wheel was uploaded."""
    wheels: dict[Version, dict[int, date]] = defaultdict(dict)
    for file in project_files(project):
        name = file.filename
        if file.is_yanked or "-cp3" not in name or "linux" not in name or "x86_64" not in name:
            continue
        try:
            version = Version(file.version or "")
        except InvalidVersion:
            continue
        if version.major < 2 or version.is_prerelease or version.is_postrelease:
            continue
        if file.upload_time is None:
            raise HarnessError(f"The index gives no upload date for {name}, and locks need one.")
        wheels[version][int(name.split("-cp3")[1].partition("-")[0])] = file.upload_time.date()
    return wheels
