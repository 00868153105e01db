"""What a process did, and the record of a cell that holds it."""

import re
from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum

from tfrepro.judge.frames import frames_in
from tfrepro.judge.messages import headline, masked


class Kind(StrEnum):
    OK = "ok"
    EXCEPTION = "exception"
    SIGNAL = "signal"
    EXIT = "exit"
    TIMEOUT = "timeout"
    MEMORY = "memory"


GROWTH = "growth"
"""The `type` of a memory observation that passed the symptom's mark, not the cell's limit."""

# Of a statement on several lines, a stack may show only `assert (`.
_ASSERTION = re.compile(r"assert\b\W*\w")


@dataclass(frozen=True, slots=True)
class Raised:
    type: str
    message: str = ""
    bases: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Observation:
    kind: Kind
    type: str = ""
    message: str = ""
    bases: tuple[str, ...] = ()
    causes: tuple[Raised, ...] = ()
    """The rest of the exception's chain."""
    stack: str = ""
    step: str = ""
    """The script that failed, if it came before the last step."""
    logged: str = ""
    """The line of output that holds the symptom's `log`."""
    warnings: tuple[str, ...] = ()
    count: int = 1
    """How many attempts ended so."""

    @property
    def chain(self) -> tuple[Raised, ...]:
        if self.kind is not Kind.EXCEPTION:
            return ()
        return (Raised(self.type, self.message, self.bases), *self.causes)

    @property
    def bare_assertion(self) -> str:
        """The `assert` statement that failed, if it has no message. Nothing else tells it apart."""
        is_bare = self.kind is Kind.EXCEPTION and self.type == "AssertionError" and not self.message
        frames = frames_in(self.stack) if is_bare else []
        source = frames[-1].source if frames else ""
        return source if _ASSERTION.match(source) else ""

    @property
    def is_from_a_package(self) -> bool:
        """Its innermost frame is in neither the script nor a module beside that."""
        folders = [frame.file.rpartition("/")[0] for frame in frames_in(self.stack)]
        return bool(folders) and folders[-1] not in ("", folders[0])

    def is_raised_in(self, files: Container[str]) -> bool:
        """Its innermost frame is in one of these, or it has no frame that says otherwise."""
        frames = frames_in(self.stack)
        return not frames or frames[-1].file in files

    @property
    def signature(self) -> tuple[object, ...]:
        """Equal for the same outcome, whatever the numbers, addresses and generated names."""
        return self.kind, self.type, self.step, masked(headline(self.message)), bool(self.logged)

    @property
    def summary(self) -> str:
        """One line."""
        if self.kind is Kind.OK:
            return f"logged: {self.logged}" if self.logged else "ended normally"
        named = self.kind in (Kind.EXCEPTION, Kind.SIGNAL)
        said = headline(self.message) or self.bare_assertion
        text = ": ".join(filter(None, [self.type if named else "", said]))
        return f"{self.step}: {text}" if self.step else text


@dataclass(frozen=True, slots=True)
class Record:
    """One run of a cell: its distinct observations, or why there are none."""

    fingerprint: str
    date: str
    observations: tuple[Observation, ...] = ()
    skipped: str = ""
    error: str = ""
    tensorflow: str = ""
    keras: str = ""
    simulated: bool = False
    caught: bool = False
    """A repeated check showed its symptom. Merging needs this, and has no cases to tell it."""
    model: str = ""
    """Of the GPU or TPU."""
    driver: str = ""

    def __post_init__(self) -> None:
        if sum(map(bool, (self.observations, self.skipped, self.error))) != 1:
            raise ValueError("a record has one of observations, skipped and error")
