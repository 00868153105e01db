import contextlib
import json
import sys
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tfrepro.envs.environments import Environments
from tfrepro.envs.lock import Build, Request
from tfrepro.envs.room import Room
from tfrepro.envs.store import Entry, Store
from tfrepro.envs.tpu import select_for_tpu, tpu_builds
from tfrepro.errors import HarnessError, InputError
from tfrepro.judge.messages import plain
from tfrepro.processes import kill_commands
from tfrepro.releases import Spec, number_of
from tfrepro.report.progress import show_progress
from tfrepro.sizes import format_size, parse_size

_BUILDS_AT_ONCE = 3


def main(args: Namespace) -> int:
    store = Store.from_environment()
    if args.check:
        if not args.tf or args.device != "gpu" or args.json or args.prune is not None:
            raise InputError("--check goes with --tf and --device gpu, and with no other option.")
        return _check(_requests(args.tf, Build.GPU), store)
    evicted = [] if args.prune is None else store.shrink_to(parse_size(args.prune or "0MB"))
    if args.tf:
        entries = _build(_requests(args.tf, Build(args.device)), store)
    else:
        entries = sorted((entry for entry in store.entries() if entry.facts()), key=_order)
    if args.json:
        envs = [_described(entry) for entry in entries if entry.kind == "envs" and entry.facts()]
        print(json.dumps({"envs": envs, "store": str(store.root), "cap": store.cap}))
        return 0
    for facts in filter(None, (entry.facts() for entry in entries)):
        print(f"{format_size(int(facts['size'])):>8}  {facts['title'][:70]}")
    if args.prune is not None:
        print(f"Evicted {len(evicted)}.")
    used, cap = format_size(store.disk_usage()), format_size(store.cap)
    print(f"{store.root}: {used} of {cap}, with the download cache and shared files counted once")
    return 0


def _requests(spec: Spec, build: Build) -> list[Request]:
    if build is not Build.TPU:
        return [Request(release, build) for release in spec.select()]
    if not (built := [release for release in select_for_tpu(spec) if release.name in tpu_builds()]):
        raise InputError(f"--tf {spec}: only {', '.join(sorted(tpu_builds()))} have a TPU build.")
    return [Request(release, build) for release in built]


def _build(requests: list[Request], store: Store) -> list[Entry]:
    with show_progress(0) as listener:
        environments, room = Environments(store, announce=listener.working), Room(store.cap)

        def build(request: Request) -> Entry:
            with room.for_batch(request), environments.use(request) as environment:
                return environment.base

        pool = ThreadPoolExecutor(_BUILDS_AT_ONCE)
        try:
            return list(pool.map(build, requests))
        finally:
            store.cancelled.set()
            pool.shutdown(wait=False, cancel_futures=True)
            kill_commands()


def _check(requests: list[Request], store: Store) -> int:
    """One at a time, so that any number of them fit the store."""
    from tfrepro.execute.accelerators.accelerator import loaded_cuda_libraries
    from tfrepro.execute.guests import Guests
    from tfrepro.execute.sandbox import find_sandbox

    status, environments = 0, Environments(store)
    with contextlib.closing(Guests(environments, find_sandbox(store))) as guests:
        for request in requests:
            try:
                with environments.use(request) as environment:
                    libraries = loaded_cuda_libraries(environment, guests)
                print(f"{request} loads {' '.join(libraries)}", flush=True)
            except HarnessError as error:
                print(plain(str(error)), file=sys.stderr)
                status = error.exit_status
    return status


def _order(entry: Entry) -> tuple[Any, ...]:
    facts = entry.facts()
    name = facts.get("tensorflow", "")
    return entry.kind != "envs", entry.kind, number_of(name) if "." in name else (), facts["title"]


def _described(entry: Entry) -> dict[str, Any]:
    facts = entry.facts()
    return {
        "tensorflow": facts["tensorflow"],
        "python": str(entry.path / "bin" / "python"),
        "build": facts["build"],
        "bytes": int(facts["size"]),
    }
