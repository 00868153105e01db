"""Which of a trial's failures is the reported one, and the symptom that stands for it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from tfrepro.cases.model import Failure
from tfrepro.errors import InputError
from tfrepro.judge.observation import Kind, Observation
from tfrepro.judge.verdicts import fits
from tfrepro.judge.wording import wording_of
from tfrepro.triage.reading.report import Report
from tfrepro.triage.syntax import EXPECTED
from tfrepro.triage.trial import Group, Trial, failure_key, seen_in

# These mostly mean that a release does not have the API.
_ABSENCES = ("AttributeError", "ImportError", "ModuleNotFoundError", "NotImplementedError")
_ABSENCE_WORDS = ("unexpected keyword", "Unrecognized keyword", "Keras 3", "not recognized")


@dataclass(frozen=True)
class Followed:
    group: Group
    seen: Observation

    @cached_property
    def symptom(self) -> dict[str, str]:
        """As `case.yaml` writes it. Empty for an ending that no symptom describes."""
        seen = self.seen
        if seen.logged:
            return {"log": self.group.outcomes[0].judged.cell.row.symptom.log[0]}
        if seen.kind is Kind.TIMEOUT:
            return {"hang": "true"}
        if seen.kind not in (Kind.EXCEPTION, Kind.SIGNAL):
            return {}
        named = {"raises" if seen.kind is Kind.EXCEPTION else "signal": seen.type}
        if seen.is_from_a_package and seen.bare_assertion:
            return named | {"message": seen.bare_assertion}
        alike = [each.message for each in map(seen_in, self.group.outcomes) if each]
        words = wording_of(seen.message, alike, brief=True)
        return named | ({"message": words} if words else {})

    def shows_in(self, other: Observation) -> bool:
        if self.seen.logged:
            return bool(other.logged)
        if failure_key(other) == failure_key(self.seen):
            return True
        return "message" in self.symptom and fits(Failure.model_validate(self.symptom), other)


def reported_groups(trial: Trial, report: Report) -> list[Group]:
    """Those that fail as the report's own traceback says."""
    return [
        group
        for group in trial.groups
        if group.is_failure and group.seen
        if any(_is_like(group, group.seen, told) for told in report.failures[-20:])
    ]


def follow(trial: Trial, report: Report, wanted: str = "") -> Followed | None:
    """`wanted` is text in the failure. Otherwise the report decides, or else the boundaries.

    None if the script fails nowhere, or only by its own fault.
    """
    failing = [group for group in trial.groups if group.is_failure]
    if wanted:
        eligible = [group for group in failing if wanted.lower() in _whole_text(group).lower()]
        if not eligible:
            found = "".join(f"\n  {group.summary}" for group in failing) or " none."
            raise InputError(f"No failure holds {wanted!r}. The failures are:{found}")
    else:
        eligible = [group for group in failing if not group.fault]
    reported = reported_groups(trial, report)
    order = [trial.group_of[outcome.judged.cell] for outcome in trial.outcomes]

    def likelihood(group: Group) -> tuple[object, ...]:
        text = _whole_text(group)
        return (
            group in reported,
            report.reported.release is not None
            and report.reported.release.minor in {release.minor for release in group.releases},
            not text.startswith(_ABSENCES) and not any(word in text for word in _ABSENCE_WORDS),
            sum(group in pair and any(each.is_fine for each in pair) for pair in pairwise(order)),
        )

    best = max(eligible, key=likelihood, default=None)
    return Followed(best, best.seen) if best and best.seen else None


def why_nothing_to_follow(trial: Trial) -> str:
    if faulty := next((group for group in trial.groups if group.fault), None):
        assert faulty.fault
        return (
            f"On {trial.ranges(faulty.releases)} {faulty.summary}\n{faulty.fault.remedy} That is no"
            " TensorFlow bug, and there is no other failure. If it is one, name it with --failure."
        )
    if not trial.passing:
        return f"The script ran on no release: {trial.groups[0].summary}"
    return (
        f"The script is fine on {trial.ranges(trial.passing)}. If it prints a wrong value, it still"
        " needs an assertion of the right one."
    )


def _is_like(group: Group, seen: Observation, told: Observation) -> bool:
    if Followed(group, seen).shows_in(told) or (seen.logged and told.logged):
        return True
    if told.type == seen.type == "AssertionError" and not told.message:
        # The script's bare assertions may have been given messages since.
        return not seen.message or seen.message.startswith(EXPECTED)
    # The shell's word for a crash often comes without the line that caused it.
    return told.kind is Kind.SIGNAL and not told.message and told.type == seen.type


def _whole_text(group: Group) -> str:
    return f"{group.seen.summary}\n{group.seen.message}" if group.seen else ""
