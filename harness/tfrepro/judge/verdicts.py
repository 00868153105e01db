"""What a record means for its check, and how that compares with what was expected or recorded."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum

from tfrepro.cases.model import Failure, Symptom, Where
from tfrepro.judge.messages import holds
from tfrepro.judge.observation import GROWTH, Kind, Observation, Raised, Record


class Verdict(StrEnum):
    PASS = "pass"
    BUG = "bug"
    OTHER = "other"
    SKIPPED = "skipped"
    ERROR = "error"


EVIDENCE = frozenset({Verdict.PASS, Verdict.BUG, Verdict.OTHER})


@dataclass(frozen=True, slots=True)
class Judgement:
    verdict: Verdict
    observation: Observation | None = None
    """The one that decided the verdict."""
    reason: str = ""
    """Why, where the observation does not say: a skip, an error or a failed control."""
    matched: int = 0
    attempts: int = 0

    @property
    def summary(self) -> str:
        text = self.reason or (self.observation.summary if self.observation else "")
        if self.attempts > 1 and self.verdict in (Verdict.BUG, Verdict.PASS):
            return f"{text} ({self.matched} of {self.attempts})"
        return text


@dataclass(frozen=True, slots=True)
class Expectation:
    verdict: Verdict = Verdict.PASS
    where: Where | None = None

    def __str__(self) -> str:
        if self.verdict is not Verdict.OTHER or self.where is None:
            return self.verdict
        named = [self.where.raises, *self.where.signal, *map(repr, self.where.message)]
        return f"other ({', '.join(filter(None, named)) or 'hang'})"


def shows_symptom(symptom: Symptom, observation: Observation) -> bool:
    if observation.step:
        return False
    if symptom.log:
        return bool(observation.logged)
    if symptom.memory:
        return observation.kind is Kind.MEMORY and observation.type == GROWTH
    if observation.bare_assertion and not observation.is_from_a_package:
        # A script says in a message which value is wrong.
        observation = replace(observation, stack="")
    return fits(symptom, observation)


def fits(failure: Failure, observation: Observation) -> bool:
    """Whether all that `failure` says is true. `raises` and `message` must fit one exception."""
    if failure.hang and observation.kind is not Kind.TIMEOUT:
        return False
    if failure.signal and not (
        observation.kind is Kind.SIGNAL and observation.type in failure.signal
    ):
        return False
    if observation.kind is not Kind.EXCEPTION:
        return not failure.raises and _worded(failure, observation.message)
    chain = observation.chain
    if _is_named(failure, chain[0]) and _quotes(failure, observation.bare_assertion):
        return True
    return any(_is_named(failure, raised) and _worded(failure, raised.message) for raised in chain)


def _is_named(failure: Failure, raised: Raised) -> bool:
    return not failure.raises or failure.raises in (raised.type, *raised.bases)


def _quotes(failure: Failure, statement: str) -> bool:
    """Other words may stand in a statement by chance, so a wording has to begin as it does."""
    return any(each.startswith("assert") and holds(statement, each) for each in failure.message)


def _worded(failure: Failure, text: str) -> bool:
    return not failure.message or any(holds(text, wording) for wording in failure.message)


def judge(
    symptom: Symptom, record: Record, controls: Mapping[str, Judgement | None] | None = None
) -> Judgement:
    """`controls` has each control that should have run: None if it has no record."""
    if not record.observations:
        verdict = Verdict.SKIPPED if record.skipped else Verdict.ERROR
        return Judgement(verdict, reason=record.skipped or record.error)
    attempts = _total(record.observations)
    matching = [each for each in record.observations if shows_symptom(symptom, each)]
    if not matching:
        failed = next((each for each in record.observations if each.kind is not Kind.OK), None)
        verdict = Verdict.OTHER if failed else Verdict.PASS
        return Judgement(verdict, failed or record.observations[0], attempts=attempts)
    verdict, reason = _doubt(controls or {})
    return Judgement(verdict, matching[0], reason, _total(matching), attempts)


def _doubt(controls: Mapping[str, Judgement | None]) -> tuple[Verdict, str]:
    """A symptom is the bug only where every control is known to pass."""
    for name, control in controls.items():
        if control and control.verdict in (Verdict.BUG, Verdict.OTHER):
            return Verdict.OTHER, f"its control {name} failed too: {control.summary}"
    for name, control in controls.items():
        if control is None or control.verdict is Verdict.ERROR:
            return Verdict.ERROR, f"its control {name} has no result"
        if control.verdict is Verdict.SKIPPED:
            return Verdict.SKIPPED, f"its control {name} was skipped: {control.reason}"
    return Verdict.BUG, ""


def _total(observations: Iterable[Observation]) -> int:
    return sum(observation.count for observation in observations)


def is_unexpected(judgement: Judgement, expectation: Expectation) -> bool:
    """Only evidence can contradict an expectation."""
    if judgement.verdict not in EVIDENCE:
        return False
    if judgement.verdict is not expectation.verdict:
        return True
    if judgement.verdict is not Verdict.OTHER or expectation.where is None:
        return False
    seen = Observation(Kind.EXIT, message=judgement.reason) if judgement.reason else None
    return not any(
        fits(expectation.where, each) for each in (judgement.observation, seen) if each is not None
    )


def has_drifted(before: Judgement, after: Judgement) -> bool:
    """Whether two runs of one cell give different evidence."""
    if before.verdict not in EVIDENCE or after.verdict not in EVIDENCE:
        return False
    if before.verdict is not after.verdict:
        return True
    # Under `bug` the symptom defines sameness: a crash may pick any of its listed signals.
    return before.verdict is Verdict.OTHER and _signature(before) != _signature(after)


def _signature(judgement: Judgement) -> object:
    return judgement.observation and judgement.observation.signature
