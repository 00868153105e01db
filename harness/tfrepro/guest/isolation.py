"""Separating the cells of one sandbox from each other, with namespaces of their own."""

from __future__ import annotations

import ctypes
import fcntl
import os
import socket
import struct

_libc = ctypes.CDLL(None, use_errno=True)

_NEW_MOUNTS, _NEW_IPC, _NEW_PIDS, _NEW_NETWORK = 0x20000, 0x8000000, 0x20000000, 0x40000000
_READ_ONLY, _NO_SUID, _NO_DEV, _NO_EXEC, _REMOUNT, _BIND = 1, 2, 4, 8, 32, 4096
_PR_CAPBSET_DROP, _PR_SET_CHILD_SUBREAPER = 24, 36
_CAPABILITY_VERSION = 0x20080522
_SIOCSIFFLAGS, _IFF_UP_RUNNING = 0x8914, 0x41
_MAX_FILES = 200_000


def _checked(result: int, doing: str) -> None:
    if result:
        raise OSError(ctypes.get_errno(), f"{doing}: {os.strerror(ctypes.get_errno())}")


def _mount(source: str, target: str, flags: int, options: str = "") -> None:
    """For a new file system, `source` is also its type."""
    name = source.encode()
    result = _libc.mount(name, os.fsencode(target), name, ctypes.c_ulong(flags), options.encode())
    _checked(result, f"mount {target}")


def protect_devices(passed: list[str]) -> None:
    """Under a root user the host's device files are the script's own, so it could chmod them."""
    standard = [f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty")]
    for path in [*standard, *passed]:
        _make_read_only(path)


def _make_read_only(mount: str) -> None:
    kept = os.statvfs(mount).f_flag & (_NO_SUID | _NO_DEV | _NO_EXEC)
    _mount("", mount, _REMOUNT | _BIND | _READ_ONLY | kept)


def fork_as_init() -> int:
    """Fork a child that is process 1 of a new namespace: when it ends, all in there end."""
    own = os.open("/proc/self/ns/pid", os.O_RDONLY)
    _checked(_libc.unshare(_NEW_PIDS), "unshare")
    pid = -1
    try:
        pid = os.fork()
    finally:
        if pid:
            _checked(_libc.setns(own, _NEW_PIDS), "setns")
        os.close(own)
    return pid


def enter_cell(scratch_bytes: int, mounted: list[str], names_threads: bool) -> None:
    """Take an empty /tmp and /dev/shm, a /proc of this cell, and a network of only loopback."""
    _checked(_libc.unshare(_NEW_MOUNTS | _NEW_IPC | _NEW_NETWORK), "unshare")
    # A store that lies below one of these would be hidden, so it is mounted again.
    hidden = [path for path in mounted if path.startswith(("/tmp/", "/dev/shm/"))]
    handles = {path: os.open(path, os.O_RDONLY) for path in hidden}
    for folder in ("/tmp", "/dev/shm"):
        options = f"size={scratch_bytes},nr_inodes={_MAX_FILES}"
        _mount("tmpfs", folder, _NO_SUID | _NO_DEV, options)
    for path, handle in handles.items():
        source = f"/proc/self/fd/{handle}"
        os.makedirs(path if os.path.isdir(source) else os.path.dirname(path), exist_ok=True)
        if not os.path.exists(path):
            os.mknod(path)
        _mount(source, path, _BIND)
        os.close(handle)
    # Read-only, because /proc/sys obeys a root user even without capabilities.
    _mount("proc", "/proc", (0 if names_threads else _READ_ONLY) | _NO_SUID | _NO_DEV | _NO_EXEC)
    for child in os.scandir("/proc") if names_threads else ():
        # Only the folders of the cell's own processes stay writable.
        if not child.name.isdigit() and not child.is_symlink():
            _mount(child.path, child.path, _BIND)
            _make_read_only(child.path)
    with socket.socket() as network:
        fcntl.ioctl(network, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP_RUNNING))


def adopt_orphans() -> None:
    """Without a namespace, this keeps a script's daemons within reach."""
    _checked(_libc.prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0), "prctl")


def drop_capabilities() -> None:
    """For good: with the bounding set empty, no exec brings one back."""
    capability = 0
    while _libc.prctl(_PR_CAPBSET_DROP, capability, 0, 0, 0) == 0:
        capability += 1
    if capability == 0:
        _checked(-1, "dropping capabilities")
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITY_VERSION, 0))
    _checked(_libc.capset(header, ctypes.create_string_buffer(24)), "capset")
