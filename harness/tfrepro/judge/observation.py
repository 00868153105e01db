"""What a process did, and the record of a cell that holds it."""

from dataclasses import dataclass
from enum import StrEnum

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
    def signature(self) -> tuple[object, ...]:
        """Equal for the same outcome, whatever the numbers, addresses and generated names."""
        return self.kind, self.type, self.step, masked(headline(self.message)), bool(self.logged)

    @property
    def summary(self) -> str:
        """One line."""
        if self.kind is Kind.OK:
            return f"logged: {self.logged}" if self.logged else "ended normally"
        named = self.kind in (Kind.EXCEPTION, Kind.SIGNAL)
        text = ": ".join(filter(None, [self.type if named else "", headline(self.message)]))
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
