"""One script's outcomes along the releases, grouped by how it ended."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from tfrepro.errors import HarnessError
from tfrepro.execute.ledger import Outcome
from tfrepro.judge.history import History
from tfrepro.judge.messages import headline, masked
from tfrepro.judge.observation import Kind, Observation
from tfrepro.judge.verdicts import Verdict
from tfrepro.releases import Release, catalogue
from tfrepro.report.findings import trouble_of
from tfrepro.triage.faults import Fault, fault_of
from tfrepro.triage.script import Script

_NODE = re.compile(r"\[Op:.*|\[\[.*")
_PATH = re.compile(r"[^\s'\"(]*/[^\s'\"),]*")


def has_failed(seen: Observation) -> bool:
    return seen.kind is not Kind.OK or bool(seen.logged)


def failure_key(seen: Observation) -> tuple[object, ...]:
    """Equal for one failure on different releases, which name layers, nodes and files variously.

    >>> one = Observation(Kind.EXCEPTION, "ValueError", "'dense_3' in /a/b.py [Op:Add] name: ")
    >>> other = Observation(Kind.EXCEPTION, "ValueError", "'dense' in /c.py [Op:AddV2]")
    >>> failure_key(one) == failure_key(other)
    True
    """
    line = _PATH.sub("/", _NODE.sub("", headline(seen.message)[:300]))
    # In a statement, the numbers count.
    said = seen.bare_assertion or masked(line).replace("_#", "")
    return seen.kind, seen.type, said, bool(seen.logged)


def release_of(outcome: Outcome) -> Release:
    return outcome.judged.cell.release


def seen_in(outcome: Outcome) -> Observation | None:
    """The attempt that failed, if any did. None if the cell was skipped or is an error."""
    return outcome.judged.judgement.observation


@dataclass(frozen=True, eq=False)
class Group:
    """The cells that ended alike."""

    outcomes: Sequence[Outcome]
    fault: Fault | None

    @property
    def seen(self) -> Observation | None:
        return seen_in(self.outcomes[0])

    @property
    def releases(self) -> list[Release]:
        return [release_of(outcome) for outcome in self.outcomes]

    @property
    def is_fine(self) -> bool:
        return self.seen is not None and not has_failed(self.seen)

    @property
    def is_failure(self) -> bool:
        return self.seen is not None and has_failed(self.seen)

    @property
    def may_be_only_slow(self) -> bool:
        is_late = self.seen is not None and self.seen.kind is Kind.TIMEOUT
        return is_late and not any(each.execution and each.execution.idle for each in self.outcomes)

    @property
    def summary(self) -> str:
        """One line. An error's may name this machine's paths and index."""
        if self.seen is None:
            reason = " ".join(trouble_of(self.outcomes[0]).split())
            return f"{self.outcomes[0].judged.verdict}: {reason}"
        return self.public_summary

    @property
    def public_summary(self) -> str:
        if self.seen is None:
            judgement = self.outcomes[0].judged.judgement
            return f"{judgement.verdict}: {judgement.reason}"
        if self.is_fine:
            return "fine"
        text = self.seen.summary if len(self.seen.summary) <= 300 else f"{self.seen.summary[:299]}…"
        records = (outcome.judged.record for outcome in self.outcomes)
        attempts = [each for record in records if record for each in record.observations]
        if (total := sum(each.count for each in attempts)) > len(self.outcomes):
            key = failure_key(self.seen)
            text += (
                f" ({sum(a.count for a in attempts if failure_key(a) == key)} of {total} attempts)"
            )
        return f"the script itself fails, on {self.fault.cause}: {text}" if self.fault else text


class Trial:
    def __init__(self, script: Script, outcomes: Sequence[Outcome]) -> None:
        self.script = script
        self.outcomes = outcomes
        alike = defaultdict(list)
        for outcome in outcomes:
            seen, judgement = seen_in(outcome), outcome.judged.judgement
            key = failure_key(seen) if seen else (judgement.verdict, masked(judgement.reason))
            alike[key].append(outcome)
        self.groups = [Group(members, self._fault(members[0])) for members in alike.values()]
        self.group_of = {
            outcome.judged.cell: group for group in self.groups for outcome in group.outcomes
        }

    @cached_property
    def passing(self) -> list[Release]:
        pairs = ((release_of(outcome), seen_in(outcome)) for outcome in self.outcomes)
        return [release for release, seen in pairs if seen and not has_failed(seen)]

    @property
    def errors(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.judged.verdict is Verdict.ERROR]

    def require_results(self) -> None:
        if self.errors:
            raise HarnessError(self.group_of[self.errors[0].judged.cell].summary)

    def ranges(self, releases: Iterable[Release]) -> str:
        """Such as "2.3–2.5 and 2.9". No range spans a minor that was not run."""
        ran = dict.fromkeys(map(release_of, self.outcomes), Verdict.PASS)
        ran_minors = {release.minor for release in ran}
        gaps = [r for r in catalogue().newest.values() if r.minor not in ran_minors]
        return History(ran, gaps).ranges(releases)

    def _fault(self, outcome: Outcome) -> Fault | None:
        seen = seen_in(outcome)
        return fault_of(seen, self.script, passes_elsewhere=bool(self.passing)) if seen else None
