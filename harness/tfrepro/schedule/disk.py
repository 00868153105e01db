"""A cap for the store that this machine's disk can hold."""

import shutil

from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.sizes import GB, format_size

# For what the cap does not count: bytecode, downloads under way and the cells' own files.
_RESERVE = 4 * GB
_ONE_ENVIRONMENT = 2 * GB


def fitting_cap(store: Store) -> int:
    """The store's own cap, or less if the disk would fill first."""
    nearest = next(folder for folder in (store.root, *store.root.parents) if folder.exists())
    available = shutil.disk_usage(nearest).free + store.disk_usage()
    if available < _RESERVE + _ONE_ENVIRONMENT:
        raise HarnessError(
            f"{store.root}: has room for {format_size(available)}, and a job needs"
            f" {format_size(_RESERVE + _ONE_ENVIRONMENT)}. Set TFREPRO_HOME to a larger disk."
        )
    return min(store.cap, available - _RESERVE)
