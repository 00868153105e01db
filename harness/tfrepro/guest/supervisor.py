"""Watching a script's processes until they end or pass a limit."""

from __future__ import annotations

import contextlib
import os
import resource
import select
import signal
import socket
import time
from typing import Any

from . import launch, messages, script, usage
from .output import Capture

_POLL_SECONDS = 0.05
_SCHEDULING_SECONDS = 0.25
_IMPORT_LIMIT_SECONDS = 600
# A script that starves itself, with more busy threads than cores, must still run out of time.
_MAX_STRETCH = 8
_STACK_DUMP_SECONDS = 0.2
# How long a worker that has failed gets to exit before the rest are ended with it.
_LAST_WORDS_SECONDS = 5
# An exception this close before another worker's death is taken as its consequence.
_CONSEQUENCE_SECONDS = 1
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP)
_MAX_UNCOMPILED = 20_000


class Supervisor:
    def __init__(self, job: dict[str, Any], host: socket.socket) -> None:
        self._host = host
        self._events = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
        self._events.bind("")
        self._job = {**job, "events": self._events.getsockname().decode()}
        self._captures = {name: Capture(job["log"]) for name in ("stdout", "stderr")}
        self._pipes: dict[int, Capture] = {}
        self._children: set[int] = set()
        self._awaited: set[int] = set()
        self._stacks: dict[int, int] = {}
        self._importing: set[int] = set()
        self._baselines: dict[int, int] = {}
        self._raised: dict[int, dict[str, Any]] = {}
        self._raised_at = 0.0
        self._answer: dict[str, Any] = {"uncompiled": [], "thread_errors": []}
        self._scheduling = usage.Scheduling()
        self._started = self._polled = self._sampled = self._busy_at = time.monotonic()
        self._running = self._starved = self._import_time = 0.0

    def run(self) -> dict[str, Any]:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        cluster = launch.Cluster(self._job["workers"])
        write_ends = []
        for capture in self._captures.values():
            read_end, write_end = os.pipe()
            os.set_blocking(read_end, False)
            self._pipes[read_end] = capture
            write_ends.append(write_end)
        for env, awaited in cluster.processes:
            pid = launch.start(self._job, env, *write_ends)
            self._children.add(pid)
            if awaited:
                self._awaited.add(pid)
        for write_end in write_ends:
            os.close(write_end)
        try:
            self._watch()
        finally:
            self._kill_all()
        for fd in list(self._pipes):
            while self._drain(fd):
                pass
        used = resource.getrusage(resource.RUSAGE_CHILDREN)
        return {
            **self._answer,
            **{name: capture.text() for name, capture in self._captures.items()},
            "logged": self._captures["stderr"].logged or self._captures["stdout"].logged,
            "started": bool(self._stacks),
            "cpu_seconds": used.ru_utime + used.ru_stime,
        }

    def _watch(self) -> None:
        wake, waker = socket.socketpair()
        waker.setblocking(False)
        signal.set_wakeup_fd(waker.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        self._reap()
        while "ended" not in self._answer:
            watched = [self._host.fileno(), self._events.fileno(), wake.fileno(), *self._pipes]
            ready = select.select(watched, [], [], _POLL_SECONDS)[0]
            if self._host.fileno() in ready:
                self._end("error", reason="the run was cancelled")
            for fd in self._pipes.keys() & set(ready):
                self._drain(fd)
            if time.monotonic() - self._polled >= _POLL_SECONDS:
                self._enforce_limits()
            if self._events.fileno() in ready:
                self._take_events()
            if wake.fileno() in ready:
                wake.recv(4096)
                self._reap()
        signal.set_wakeup_fd(-1)

    def _end(self, ended: str, **details: Any) -> None:
        """The first ending counts: what follows it is its consequence."""
        if "ended" not in self._answer:
            self._answer.update(details, ended=ended)

    def _drain(self, fd: int) -> bool:
        try:
            data = os.read(fd, 1 << 16)
        except BlockingIOError:
            return False
        if data:
            self._pipes[fd].add(data)
        else:
            del self._pipes[fd]
        return bool(data)

    def _take_events(self) -> None:
        # Bounded, so that a script which floods the socket still meets its limits.
        for _ in range(1000):
            if not select.select([self._events], [], [], 0)[0]:
                break
            self._take(*messages.receive(self._events))

    def _take(self, event: dict[str, Any], fds: list[int]) -> None:
        name, pid = event["event"], event["pid"]
        if name == "started":
            self._stacks[pid] = fds[0]
        elif name == "importing":
            self._tick()
            self._importing.add(pid)
        elif name == "imported":
            self._tick()
            self._importing.discard(pid)
            self._baselines[pid] = event["resident"]
        elif name == "import-failed":
            self._importing.discard(pid)
            self._answer["import_failed"] = True
        elif name == "raised":
            self._raised_at = self._raised_at or time.monotonic()
            self._raised[pid] = {"chain": event["chain"], "stack": event["stack"]}
        elif name == "thread-raised":
            self._answer["thread_errors"] = [*self._answer["thread_errors"], event["text"]][:5]
        elif name == "uncompiled" and len(self._answer["uncompiled"]) < _MAX_UNCOMPILED:
            self._answer["uncompiled"] += event["paths"]
        elif name == "exiting":
            self._answer.setdefault("last_words", event["text"])
        elif name == "finished":
            self._check_growth(event["resident"], pid)
        elif name in ("skipped", "error"):
            self._end(name, reason=event["reason"])

    def _reap(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while "ended" not in self._answer:
                pid, status = os.waitpid(-1, os.WNOHANG)
                if not pid:
                    break
                # What it said before it ended.
                self._take_events()
                if pid in self._children:
                    self._child_ended(pid, status)

    def _child_ended(self, pid: int, status: int) -> None:
        self._tick()
        self._children.discard(pid)
        self._awaited.discard(pid)
        if status == 0:
            if not self._awaited:
                self._end("ok")
            return
        launched = bool(self._job["launcher"])
        if pid in self._importing or (launched and self._importing):
            self._answer["import_failed"] = True
        dumps = self._stack_dumps()
        # A launcher hides its children's signals, and a worker may be reaped before the one whose
        # crash made it fail. Their dumps tell.
        crash = script.fatal_signal(dumps) if launched or len(self._stacks) > 1 else 0
        raised_long_before = 0 < self._raised_at < time.monotonic() - _CONSEQUENCE_SECONDS
        killed = os.WIFSIGNALED(status) and os.WTERMSIG(status) in _FROM_OUTSIDE
        if self._raised.keys() - {pid} and raised_long_before and not killed:
            self._end_with_first_exception()
        elif os.WIFSIGNALED(status):
            self._end("signal", signal=os.WTERMSIG(status), stack=dumps)
        elif crash:
            self._end("signal", signal=crash, stack=dumps)
        elif self._raised:
            self._end_with_first_exception()
        else:
            self._end("exit", status=os.WEXITSTATUS(status))

    def _end_with_first_exception(self) -> None:
        self._end("exception", **next(iter(self._raised.values())))

    def _tick(self) -> None:
        """Advance the clock, which stands still while TensorFlow is being imported."""
        now = time.monotonic()
        if self._importing:
            self._import_time += now - self._polled
        else:
            self._running += now - self._polled
        self._polled = now

    def _enforce_limits(self) -> None:
        self._tick()
        job, now = self._job, self._polled
        pids = usage.descendants(job["sandboxed"])
        if len(pids) > job["process_limit"]:
            self._end("processes")
            return
        limit = job["memory_limit"]
        if usage.resident_bytes(pids) > limit and usage.resident_bytes(pids, precise=True) > limit:
            self._end("memory")
        if job["growth"]:
            for pid in self._stacks:
                self._check_growth(usage.resident_bytes([pid]), pid)
        late = self._time_used() > job["timeout"]
        if late or now - self._sampled >= _SCHEDULING_SECONDS:
            ran, waited = self._scheduling.since_last(pids)
            if not self._importing:
                self._starved += min(waited, now - self._sampled)
            if ran + waited > 0.1 * (now - self._sampled):
                self._busy_at = now
            self._sampled = now
        if self._import_time > _IMPORT_LIMIT_SECONDS:
            self._end("error", reason="importing TensorFlow took more than ten minutes")
        elif self._time_used() > job["timeout"]:
            self._time_out(idle=now - self._busy_at > job["timeout"] / 4)
        elif len(self._stacks) > 1 and 0 < self._raised_at < now - _LAST_WORDS_SECONDS:
            self._end_with_first_exception()

    def _time_used(self) -> float:
        """Time spent waiting for a core is the machine's load, and not the script's doing."""
        return max(self._running - self._starved, self._running / _MAX_STRETCH)

    def _check_growth(self, resident: int, pid: int) -> None:
        growth = self._job["growth"]
        if (
            growth
            and pid not in self._importing
            and resident - self._baselines.get(pid, 0) > growth
        ):
            self._end("growth")

    def _time_out(self, idle: bool) -> None:
        if self._raised:
            # It failed first, and then could not shut down: that is no hang of the script.
            self._end_with_first_exception()
            return
        for pid in self._stacks:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, script.DUMP_STACKS)
        time.sleep(_STACK_DUMP_SECONDS)
        self._end("timeout", stack=self._stack_dumps(), idle=idle)

    def _stack_dumps(self) -> str:
        dumps = []
        for fd in self._stacks.values():
            with contextlib.suppress(BlockingIOError):
                dumps.append(os.read(fd, 1 << 16).decode(errors="replace"))
        return "\n".join(filter(None, dumps))

    def _kill_all(self) -> None:
        with contextlib.suppress(ChildProcessError):
            while True:
                # From process 1, -1 means everything else in the namespace, at one stroke.
                for pid in [-1] if self._job["sandboxed"] else usage.descendants(sandboxed=False):
                    with contextlib.suppress(ProcessLookupError, PermissionError):
                        os.kill(pid, signal.SIGKILL)
                os.wait()
