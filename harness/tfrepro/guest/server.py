"""Takes jobs from the host, and forks a supervisor for each."""

from __future__ import annotations

import gc
import importlib
import json
import os
import signal
import socket
import sys
import tarfile
import traceback
from typing import Any

from . import isolation, messages, script
from .supervisor import Supervisor


def main(control_fd: str, settings_json: str) -> None:
    settings = json.loads(settings_json)
    control = socket.socket(fileno=int(control_fd))
    sandboxed = settings["sandboxed"]
    if sandboxed:
        isolation.protect_devices(settings["device_files"])
    if settings["warm"]:
        _preload()
    try:
        for paths in script.uncompiled_sources(list(sys.modules) if settings["warm"] else []):
            messages.send(control, {"uncompiled": paths})
        messages.send(control, {"ready": True})
        # The kernel then reaps the supervisors.
        signal.signal(signal.SIGCHLD, signal.SIG_IGN)
        while True:
            message, fds = messages.receive(control)
            if message is None:
                break
            if (isolation.fork_as_init() if sandboxed else os.fork()) == 0:
                control.close()
                _supervise(fds, settings)
            for fd in fds:
                os.close(fd)
    except ConnectionError:
        pass
    # Unloading TensorFlow would take most of a second.
    os._exit(0)


def _preload() -> None:
    """Imports only: a runtime that has started does not survive a fork."""
    gc.disable()
    importlib.import_module("tensorflow")
    context = importlib.import_module("tensorflow.python.eager.context")
    if getattr(context.context_safe(), "_context_handle", None) is not None:
        sys.exit("the import has started TensorFlow's runtime")
    # A collection in a child would otherwise touch, and so copy, every page of the heap.
    gc.freeze()
    gc.enable()


def _supervise(fds: list[int], settings: dict[str, Any]) -> None:
    """Run one job and answer it. Never returns."""
    channel_fd, folder_fd = fds
    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        channel = socket.socket(fileno=channel_fd)
        try:
            with channel.makefile("rb") as reader:
                job = {**json.loads(reader.readline()), **settings}
            answer = _run(job, channel, folder_fd)
        except Exception:
            answer = {"ended": "error", "reason": traceback.format_exc().splitlines()[-1]}
        channel.sendall(json.dumps(answer).encode() + b"\n")
    finally:
        os._exit(0)


def _run(job: dict[str, Any], channel: socket.socket, folder_fd: int) -> dict[str, Any]:
    if job["sandboxed"]:
        room = job["scratch_limit"] + job["kernel_room"]
        isolation.enter_cell(room, job["mounted"], job["names_threads"])
    else:
        isolation.adopt_orphans()
    for name in ("cell", "home"):
        os.mkdir(os.path.join(job["scratch"], name))
    os.chdir(os.path.join(job["scratch"], "cell"))
    with open(folder_fd, "r+b") as folder:
        folder.seek(0)
        with tarfile.open(fileobj=folder) as archive:
            # It holds what the host or the step before put in; nothing here is out of their reach.
            archive.extraction_filter = lambda member, _: member
            archive.extractall()
        answer = Supervisor(job, channel).run()
        if job["hand_over"] and answer["ended"] == "ok":
            folder.seek(0)
            with tarfile.open(fileobj=folder, mode="w") as archive:
                archive.add(".", filter=_within(job["scratch_limit"]))
    return answer


def _within(limit: int) -> Any:
    """A tar filter. Sparse files take no room in the scratch folder, but would in the archive."""
    total = 0

    def count(member: tarfile.TarInfo) -> tarfile.TarInfo:
        nonlocal total
        total += member.size
        if total > limit:
            raise OSError("the step left more in its folder than can be handed over")
        return member

    return count
