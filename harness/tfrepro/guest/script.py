"""Running the script as `python script.py` would, and telling the supervisor how it goes."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import faulthandler
import fcntl
import gc
import importlib.machinery
import json
import os
import signal
import sys
import threading
import traceback
import types
from typing import Any, Callable, Iterable

from . import messages, usage
from .tensorflow_setup import Refusal, TensorFlowSetup

JOB_VARIABLE = "TFREPRO_JOB"
DUMP_STACKS = signal.SIGRTMAX - 1

_RAISED = object()
_MAX_CHAIN = 8
# With these, an event fits one datagram even when each character needs a JSON escape.
_MAX_MESSAGE = 40_000
_MAX_EVENT_BYTES = 150_000
_FATAL_SIGNALS = {
    "Segmentation fault": signal.SIGSEGV,
    "Aborted": signal.SIGABRT,
    "Floating": signal.SIGFPE,
    "Bus error": signal.SIGBUS,
    "Illegal instruction": signal.SIGILL,
}


def main() -> None:
    """In a new interpreter, which then shuts down as usual."""
    job = json.loads(os.environ.pop(JOB_VARIABLE))
    if job["spare_collector"]:
        # The first to register is the last to run.
        atexit.register(_hand_back_to_collector)
    status = _run(job)
    # A crash at exit must show, but after an exception the outcome is known, and this is slow.
    if status is _RAISED:
        atexit.unregister(_hand_back_to_collector)
    sys.exit(1 if status is _RAISED else status)


def _hand_back_to_collector() -> None:
    """Do the exit's first collection, in which no module can go yet, without walking them."""
    gc.collect()
    gc.disable()
    gc.unfreeze()


def run_forked(job: dict[str, Any]) -> None:
    """In a fork of the warm server: do what starting and ending an interpreter would."""
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed()
    if "tempfile" in sys.modules:
        sys.modules["tempfile"].tempdir = None  # type: ignore[attr-defined]
    status = _run(job)
    if status is _RAISED:
        status = 1
    elif status is not None and not isinstance(status, int):
        print(status, file=sys.stderr)
        status = 1
    threading._shutdown()  # type: ignore[attr-defined]
    atexit._run_exitfuncs()
    namespace = vars(sys.modules["__main__"])
    # Objects go before the modules that their destructors may use.
    for name, value in list(namespace.items()):
        if not name.startswith("__") and not isinstance(value, types.ModuleType):
            namespace[name] = value = None
    gc.collect()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    os._exit(status or 0)


def _run(job: dict[str, Any]) -> Any:
    """The argument that the interpreter would exit with, or _RAISED."""
    pid = os.getpid()

    def tell(event: str, fds: Iterable[int] = (), **details: Any) -> None:
        # A process that the script forks is the script's own business.
        if os.getpid() == pid:
            messages.send_event(job["events"], {"event": event, "pid": pid, **details}, list(fds))

    preloaded = set(sys.modules) if job["warm"] else set()
    _keep_stacks(tell)
    _report_thread_errors(tell)
    path = os.path.join(job["scratch"], "cell", job["script"])
    module = _main_module(path)
    try:
        TensorFlowSetup(job, tell).install()
        with open(path, "rb") as file:
            code = compile(file.read(), path, "exec", dont_inherit=True)
        exec(code, vars(module))
    except Refusal:
        return 1
    except SystemExit as request:
        if not isinstance(request.code, (int, type(None))):
            tell("exiting", text=messages.clipped(_message(request.code), 0, 1000))
        return request.code
    except BaseException as error:
        error.with_traceback(error.__traceback__ and error.__traceback__.tb_next)
        tell("raised", **_describe(error))
        sys.excepthook(type(error), error, error.__traceback__)
        return _RAISED
    finally:
        tell("finished", resident=usage.resident_bytes([pid]))
        for paths in uncompiled_sources(sys.modules.keys() - preloaded):
            tell("uncompiled", paths=paths)
    return None


def _main_module(path: str) -> types.ModuleType:
    module = types.ModuleType("__main__")
    module.__file__ = path
    module.__loader__ = importlib.machinery.SourceFileLoader("__main__", path)
    vars(module).update(__builtins__=builtins, __cached__=None, __annotations__={})
    sys.modules["_tfrepro_boot"] = sys.modules["__main__"]
    sys.modules["__main__"] = module
    sys.argv[:] = [path]
    sys.path.insert(0, os.path.dirname(path))
    return module


def _keep_stacks(tell: Callable[..., None]) -> None:
    read_end, write_end = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    # Out of the way of the low numbers, which scripts close and reuse.
    dump = fcntl.fcntl(write_end, fcntl.F_DUPFD_CLOEXEC, 200)
    faulthandler.enable(dump)
    faulthandler.register(DUMP_STACKS, dump)
    tell("started", [read_end])
    os.close(read_end)
    os.close(write_end)


def _report_thread_errors(tell: Callable[..., None]) -> None:
    # Python 3.7 has no hook; there the traceback is only in the output.
    original = getattr(threading, "excepthook", None)
    if original is None:
        return

    def hook(failure: Any) -> None:
        if failure.exc_type is not SystemExit:
            said = messages.clipped(_message(failure.exc_value), 0, 1000)
            text = f"{failure.exc_type.__name__} in a thread: {said}"
            tell("thread-raised", text=text)
        original(failure)

    threading.excepthook = hook


def _describe(error: BaseException) -> dict[str, Any]:
    """The exception, then those that Python would print with it."""
    errors = [error]
    for each in errors:
        context = None if each.__suppress_context__ else each.__context__
        grouped = each.exceptions if "ExceptionGroup" in type(each).__name__ else ()  # type: ignore[attr-defined]
        for linked in (each.__cause__ or context, *grouped):
            is_new = all(linked is not seen for seen in errors)
            if linked is not None and is_new and len(errors) < _MAX_CHAIN:
                errors.append(linked)
    frames = traceback.format_tb(error.__traceback__)
    # The first frames are the script's own, and the last are where it went wrong.
    kept = frames if len(frames) <= 12 else [*frames[:2], "  ...\n", *frames[-9:]]
    stack = "".join(f"{messages.clipped(frame, 0, 700).rstrip()}\n" for frame in kept)
    limit = _MAX_MESSAGE
    while True:
        chain = [
            {
                "types": [base.__name__[:200] for base in type(each).__mro__[:-1][:20]],
                "message": _shortened(_message(each), limit),
            }
            for each in errors
        ]
        if len(json.dumps([chain, stack])) < _MAX_EVENT_BYTES or limit < 100:
            return {"chain": chain, "stack": stack}
        limit //= 2


def _message(error: object) -> str:
    try:
        return str(error)
    except Exception:
        return "<str() of the exception failed>"


def _shortened(text: str, limit: int) -> str:
    if len(text) <= limit:
        return text
    start, end = (
        messages.clipped(text, 0, limit // 2),
        messages.clipped(text, len(text) - limit // 2),
    )
    return f"{start} [...] {end}"


def uncompiled_sources(names: Iterable[str]) -> list[list[str]]:
    """Sources of these modules that the host should compile, in lists that fit a message."""
    paths = []
    for name in names:
        # Any ordinary attribute access would wake TensorFlow's lazy modules.
        with contextlib.suppress(AttributeError, KeyError, TypeError):
            spec = object.__getattribute__(sys.modules[name], "__dict__")["__spec__"]
            if spec.cached and not os.path.exists(spec.cached):
                paths.append(spec.origin)
    return [paths[start : start + 200] for start in range(0, len(paths), 200)]


def fatal_signal(dump: str) -> int:
    """The signal that a dump of faulthandler's reports, or 0."""
    found = (n for text, n in _FATAL_SIGNALS.items() if f"Fatal Python error: {text}" in dump)
    return next(found, 0)
