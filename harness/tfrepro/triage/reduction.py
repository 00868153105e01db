"""Shrinking a script on the warm path, and confirming the result in fresh processes."""

import contextlib
import math
import re
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

from tfrepro.envs.environments import Environments
from tfrepro.envs.store import Store
from tfrepro.errors import HarnessError
from tfrepro.execute.forkable import needs_precedent
from tfrepro.execute.guests import Guests
from tfrepro.execute.ledger import Outcome
from tfrepro.execute.runner import Runner
from tfrepro.host import core_count
from tfrepro.judge.observation import Kind, Observation
from tfrepro.matrix.cell import Cell
from tfrepro.releases import Release, catalogue
from tfrepro.report.progress import show_progress
from tfrepro.triage.lab import Lab
from tfrepro.triage.script import SCRIPT_NAME, Script
from tfrepro.triage.shrinking import shrink
from tfrepro.triage.trial import Trial, failure_key, has_failed, release_of, seen_in

# Up to 2.11, TensorFlow idles for a second at a time when it joins threads.
_TRIES_PER_CORE = 2
_MAX_AT_ONCE = 8
# A cut can make a loop endless. Such a script gets this many times what the whole one took.
_PATIENCE = 4
_TOP_FRAME = re.compile(rf'/{re.escape(SCRIPT_NAME)}", line ([0-9]{{1,7}}), in <module>')


def nearest_passing(lab: Lab, script: Script, failing: Release) -> list[Release]:
    """On each side a default release where it passes, sought 1, 2, 4, ... releases away."""
    row, default = script.row(), catalogue().default
    sides = [[r for r in default[::-1] if r < failing], [r for r in default if r > failing]]
    found: list[Release] = []
    distance = 1
    while sides := [side for side in sides if side]:
        releases = [side[min(distance, len(side)) - 1] for side in sides]
        passing = Trial(script, lab.run([Cell(row, release) for release in releases])).passing
        found += passing
        sides = [
            side
            for side, release in zip(sides, releases, strict=True)
            if release not in passing and distance < len(side)
        ]
        distance *= 2
    return sorted(found)


def reduce(lab: Lab, script: Script, failure: Outcome, passing: Sequence[Release]) -> Script:
    """A script that, in fresh processes, fails as in `failure` and passes on all of `passing`."""
    failing, seen = release_of(failure), seen_in(failure)
    assert seen and failure.execution
    hurried = script
    if seen.kind is not Kind.TIMEOUT:
        seconds = math.ceil(max(15, _PATIENCE * failure.execution.seconds))
        hurried = replace(script, timeout=min(script.timeout, seconds))
    # The others are checked only at the end, and join these if that check fails.
    guards = [
        *[release for release in passing if release < failing][-1:],
        *[release for release in passing if release > failing][:1],
    ]
    is_warm = not needs_precedent(script.row())
    while True:
        reduced = replace(script, code=_shrunk(lab, hurried, failure, guards, is_warm))
        row = reduced.row()
        trial = Trial(reduced, lab.run([Cell(row, release) for release in (failing, *passing)]))
        trial.require_results()
        now = seen_in(trial.outcomes[0])
        broken = [release for release in passing if release not in trial.passing]
        if now and failure_key(now) == failure_key(seen) and not broken:
            return reduced
        if unguarded := [release for release in broken if release not in guards]:
            guards.append(unguarded[0])
        elif is_warm:
            is_warm = False
        else:
            raise HarnessError(
                "The script does not end in the same way each time, so it cannot be reduced."
                " Seed what is random, or add --repeat."
            )


def _shrunk(
    lab: Lab, script: Script, failure: Outcome, guards: Sequence[Release], is_warm: bool
) -> str:
    failing, seen = release_of(failure), seen_in(failure)
    assert seen and failure.execution
    lines = _TOP_FRAME.findall(failure.execution.stderr) if seen.chain else []
    at_once = min(_MAX_AT_ONCE, core_count() * _TRIES_PER_CORE)
    with contextlib.ExitStack() as held:
        listener = held.enter_context(show_progress(0))
        held.enter_context(listener.working(f"reducing on {failing}"))
        environments = Environments(Store.from_environment(), announce=listener.working)
        guests = held.enter_context(contextlib.closing(Guests(environments, lab.sandbox)))
        runner = Runner(guests)
        runtimes = [Cell(script.row(), release).runtimes[-1] for release in (failing, *guards)]
        warm = {r: held.enter_context(guests.serve(r, warm=True)) for r in runtimes if is_warm}
        pool = held.enter_context(ThreadPoolExecutor(at_once))
        # After an interruption, this ends what the pool would wait for.
        held.callback(guests.stop)

        def attempts(code: str, release: Release) -> Sequence[Observation]:
            cell = Cell(replace(script, code=code).row(), release)
            return runner.run(cell, warm).record.observations

        def fails_alike(code: str) -> bool:
            return failure_key(seen) in map(failure_key, attempts(code, failing))

        def passes(code: str, release: Release) -> bool:
            ended = attempts(code, release)
            return bool(ended) and not any(map(has_failed, ended))

        return shrink(
            script.code,
            lambda codes: list(pool.map(fails_alike, codes)),
            lambda code: all(pool.map(partial(passes, code), guards)),
            needed_line=max(map(int, lines), default=None),
            at_once=2 * at_once,
        )
