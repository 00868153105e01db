"""From a supervisor's answer to an observation that tells nothing of this machine."""

import re
import signal
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tfrepro.cases.model import OUTSIDE_SIGNALS
from tfrepro.envs.environments import Environment
from tfrepro.errors import HarnessError, UnavailableError
from tfrepro.execute.sandbox import GUEST
from tfrepro.judge.frames import lines_without, without_frames
from tfrepro.judge.messages import normalise
from tfrepro.judge.observation import GROWTH, Kind, Observation, Raised
from tfrepro.sizes import format_size

PROCESS_LIMIT = 128

_MAX_STACK_LINES = 30
_MAX_WARNINGS = 8
_FATAL_LINE = re.compile(
    r"^.{0,40}\bF(?:\d{4})? .*|^(?:LLVM ERROR|terminate called|  what\().*", re.M
)
_WARNING = re.compile(r"^(?:WARNING:(?:tensorflow|absl):|\S+:\d+: (?=\w+Warning: ))(.+)", re.M)


class WrongReleaseError(HarnessError):
    """The import gave another TensorFlow than the environment's."""


def observation_of(
    answer: Mapping[str, Any], job: Mapping[str, Any], environment: Environment
) -> Observation:
    """Raises UnavailableError for a skip, and HarnessError where the script is not the cause."""
    ended = answer["ended"]
    if ended == "error" and answer.get("import_failed"):
        raise WrongReleaseError(answer["reason"])
    if ended in ("skipped", "error"):
        raise (UnavailableError if ended == "skipped" else HarnessError)(answer["reason"])
    places = _places(environment, answer["scratch"])
    stderr = answer["stderr"]
    if not answer["started"]:
        raise HarnessError(f"The script did not start: {stderr.strip()[-300:]}")
    warnings = [*answer["thread_errors"], *_WARNING.findall(stderr)]
    details: dict[str, Any] = {
        "stack": _stack(normalise(answer.get("stack", ""), places)),
        "logged": normalise(answer["logged"], places),
        "warnings": tuple(dict.fromkeys(normalise(w, places)[:200] for w in warnings))[
            :_MAX_WARNINGS
        ],
    }
    if ended == "exception":
        raised, *causes = (_raised(each, places) for each in answer["chain"])
        return Observation(
            Kind.EXCEPTION, raised.type, raised.message, raised.bases, tuple(causes), **details
        )
    if ended == "signal":
        name = _signal_name(answer["signal"])
        if name in OUTSIDE_SIGNALS:
            raise HarnessError(f"The script was killed from outside, by {name}.")
        fatal = "\n".join(_FATAL_LINE.findall(stderr)[-2:])
        return Observation(Kind.SIGNAL, name, normalise(fatal, places)[:2000], **details)
    status, last_words = answer.get("status"), normalise(answer.get("last_words", ""), places)
    kind, type_, message = {
        "ok": (Kind.OK, "", ""),
        "exit": (Kind.EXIT, str(status), f"exit status {status}: {last_words}".removesuffix(": ")),
        "timeout": (Kind.TIMEOUT, "", f"still running after {job['timeout']:g} s"),
        "growth": (Kind.MEMORY, GROWTH, f"memory grew by more than {format_size(job['growth'])}"),
        "memory": (
            Kind.MEMORY,
            "limit",
            f"used more than {format_size(job['memory_limit'])} of memory",
        ),
        "processes": (Kind.EXIT, "limit", f"started more than {PROCESS_LIMIT} processes"),
    }[ended]
    return Observation(kind, type_, message, **details)


def anonymous(text: str, store: Path) -> str:
    """A harness message as results may hold it: with no index, path or user."""
    text = re.sub(r"\w+://\S+", "<url>", text.replace(str(store), "<store>"))
    text = re.sub(r"(?<![\w>])/[^\s:'\"`]+", "<path>", normalise(text))
    return text.partition("\n")[0].partition(" failed: ")[0][:300] + (
        " failed" if " failed: " in text else ""
    )


def _raised(described: Mapping[str, Any], places: Mapping[str, str]) -> Raised:
    name, *bases = (normalise(each) for each in described["types"])
    message = without_frames(normalise(described["message"], places))
    return Raised(name, message, tuple(bases))


def _signal_name(number: int) -> str:
    try:
        return signal.Signals(number).name
    except ValueError:
        return f"SIG{number}"


def _stack(text: str) -> str:
    """Each thread's innermost frames, without the guest's own."""
    text = "\n".join(lines_without(text, lambda frame: frame.file.startswith("<guest>/")))
    threads = text.partition("\nExtension modules:")[0].split("\n\n")
    kept = []
    for thread in threads[:16]:
        lines = [line for line in thread.split("\n") if line.strip(" ^~")]
        kept.append("\n".join(line[:300] for line in lines[:_MAX_STACK_LINES]))
    return "\n\n".join(filter(None, kept))


def _places(environment: Environment, scratch: str) -> dict[str, str]:
    library = f"lib/python{environment.request.release.python}"
    prefix = environment.python.resolve().parent.parent
    places = {
        f"{environment.site_packages}/": "",
        f"{prefix}/{library}/": "",
        str(environment.base.path): "<env>",
        str(GUEST): "<guest>",
        f"{scratch}/cell/": "",
        scratch: "/tmp",
        str(environment.base.path.parent.parent): "<store>",
    }
    places |= {f"{layer.path}/": "" for layer in environment.layers}
    if len(prefix.parts) > 2:
        places[str(prefix)] = "<python>"
    if scratch != "/tmp":
        # Without a sandbox the script sees the real machine.
        names = {str(Path.home()): "<home>", socket.gethostname(): "sandbox"}
        places |= {name: mask for name, mask in names.items() if len(name) > 4}
    return places
