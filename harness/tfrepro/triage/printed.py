"""Where releases that end alike print different things: many wrong values are only printed."""

import re
from collections import defaultdict
from dataclasses import dataclass

from tfrepro.envs.store import Store
from tfrepro.execute.ledger import Outcome
from tfrepro.judge.messages import normalise
from tfrepro.releases import Release
from tfrepro.triage.trial import Trial, release_of

# Keras draws and times its progress differently in nearly every release.
_PROGRESS = re.compile(r"\s*+\d++/(?:\d++|Unknown) +(?:\[[=>.]|━|- \d++m?s)|Epoch \d++/\d++$")
_MAX_LINES = 8


@dataclass(frozen=True)
class Printed:
    releases: list[Release]
    lines: list[str]
    """Those that set these releases apart."""


def differences(trial: Trial) -> list[list[Printed]]:
    """For each way of ending, its distinct outputs, if there are several."""
    found = []
    for group in trial.groups:
        outputs = defaultdict(list)
        for outcome in group.outcomes if group.seen else ():
            outputs[_comparable(outcome)].append(release_of(outcome))
        if len(outputs) > 1:
            distinct = list(outputs)
            found.append([Printed(outputs[each], _own_lines(each, distinct)) for each in distinct])
    return found


def _comparable(outcome: Outcome) -> tuple[str, ...]:
    assert outcome.execution
    text, record = outcome.execution.stdout.replace("\r", "\n"), outcome.execution.record
    # The store's path names the user, and this may be posted.
    text = normalise(text, {str(Store.from_environment().root): "<store>"})
    lines = (line.rstrip() for line in text.split("\n"))
    text = "\n".join(line for line in lines if line and not _PROGRESS.match(line))
    # Most reports print the version, beside what they are about.
    for version in filter(None, (record.tensorflow, record.keras)):
        text = re.sub(rf"(?<![\d.]){re.escape(version)}(?!\d)", "<version>", text)
    return tuple(text.splitlines())


def _own_lines(output: tuple[str, ...], outputs: list[tuple[str, ...]]) -> list[str]:
    if len({len(each) for each in outputs}) == 1:
        own = [line for at, line in enumerate(output) if any(o[at] != line for o in outputs)]
    else:
        common = set(output).intersection(*outputs)
        own = [line for line in output if line not in common] or [f"({len(output)} lines in all)"]
    more = [f"({len(own) - _MAX_LINES} more lines differ)"] if len(own) > _MAX_LINES else []
    return [line[:200] for line in own[:_MAX_LINES]] + more if output else ["(nothing)"]
