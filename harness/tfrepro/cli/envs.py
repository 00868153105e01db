import json
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tfrepro.envs.environments import Environments
from tfrepro.envs.lock import Request
from tfrepro.envs.store import Entry, Store
from tfrepro.processes import kill_commands
from tfrepro.releases import Release, number_of
from tfrepro.report.progress import show_progress
from tfrepro.sizes import format_size, parse_size

_BUILDS_AT_ONCE = 3


def main(args: Namespace) -> int:
    store = Store.from_environment()
    evicted = [] if args.prune is None else store.shrink_to(parse_size(args.prune or "0MB"))
    if args.tf:
        entries = _build(args.tf.select(), store)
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


def _build(releases: list[Release], store: Store) -> list[Entry]:
    with show_progress(0) as listener:
        environments = Environments(store, announce=listener.working)

        def build(release: Release) -> Entry:
            with environments.use(Request(release)) as environment:
                return environment.base

        pool = ThreadPoolExecutor(_BUILDS_AT_ONCE)
        try:
            return list(pool.map(build, releases))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            kill_commands()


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
