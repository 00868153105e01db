"""Programs and libraries from conda-forge.

rattler runs in a process of its own, which gets the user's proxy and certificates and can be
interrupted.
"""

import asyncio
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from tfrepro.envs.index import installer_environment
from tfrepro.envs.store import Store
from tfrepro.processes import run_command


def install_from_conda(specs: Sequence[str], prefix: Path, store: Store) -> None:
    channel = os.environ.get("TFREPRO_CONDA_CHANNEL", "conda-forge")
    with store.download_cache() as cache:
        run_command(
            f"Installing {' '.join(specs)} from conda-forge",
            [sys.executable, "-P", "-m", __name__, channel, prefix, cache / "conda", *specs],
            env=installer_environment() | {"PYTHONPATH": os.pathsep.join(sys.path[1:])},
        )


def conda_tool(spec: str, program: str, store: Store) -> Path:
    """The path of `program`, from a package that is installed once and kept."""

    def build(prefix: Path) -> dict[str, str]:
        install_from_conda([spec], prefix, store)
        return {"title": spec}

    for _ in range(2):
        with store.use("tools", program, build) as entry:
            if (path := entry.path / "bin" / program).exists():
                break
            entry.condemn()
    return path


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
        asyncio.run(_install(*sys.argv[1:]))
    except Exception as error:
        print(error, file=sys.stderr, flush=True)
        os._exit(1)
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
