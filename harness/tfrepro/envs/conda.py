"""Programs and libraries from conda-forge, through rattler."""

import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tfrepro.envs.index import run_installer
from tfrepro.envs.lock import Archive
from tfrepro.envs.store import Store


def unpack_archives(title: str, archives: Sequence[Archive], folder: Path) -> None:
    """Without their dependencies: conda's C++ runtime would hide the system's from TensorFlow."""
    _rattler(title, "unpack", folder, *(f"{each.filename}#{each.sha256}" for each in archives))


def conda_tool(spec: str, program: str, store: Store, archives: Sequence[Archive] = ()) -> Path:
    """The path of `program`, from a package that is installed once and kept.

    With `archives`, it is just those, which saves reading the channel's index.
    """

    def build(prefix: Path) -> dict[str, str]:
        if archives:
            unpack_archives(spec, archives, prefix)
        else:
            with store.download_cache() as cache:
                _rattler(spec, "install", prefix, cache / "conda", spec)
        return {"title": spec}

    for _ in range(2):
        with store.use("tools", program, build) as entry:
            if (path := entry.path / "bin" / program).exists():
                break
            entry.condemn()
    return path


def _rattler(title: str, action: str, *arguments: str | Path) -> None:
    channel = os.environ.get("TFREPRO_CONDA_CHANNEL", "conda-forge")
    run_installer(f"Installing {title} from conda-forge", __name__, action, channel, *arguments)


async def _unpack(channel: str, folder: str, *archives: str) -> None:
    import rattler
    from rattler.package_streaming import download_and_extract

    client = rattler.Client.default_client()
    for filename, sha256 in (each.split("#") for each in archives):
        url = f"{rattler.Channel(channel).base_url}linux-64/{filename}"
        found, _ = await download_and_extract(client, url, Path(folder))
        if found.hex() != sha256:
            raise ValueError(f"{filename} does not have the hash that its lock names.")


async def _install(channel: str, prefix: str, cache: str, *specs: str) -> None:
    import rattler

    records = await rattler.solve(
        [channel],
        specs,
        gateway=rattler.Gateway(cache_dir=Path(cache, "repodata")),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=Path(cache, "pkgs"), show_progress=False)


if __name__ == "__main__":
    try:
        asyncio.run((_unpack if sys.argv[1] == "unpack" else _install)(*sys.argv[2:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
