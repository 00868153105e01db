"""The jobs of a scheduled run: one for each nox session that has a runner and something to do."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from pydantic import TypeAdapter, ValidationError

from tfrepro.devices import Device
from tfrepro.errors import InputError
from tfrepro.matrix.plan import only_changed, plan
from tfrepro.matrix.project import Project
from tfrepro.releases import Spec

# Not ubuntu-latest: the sandbox needs a setting that is known for this release.
HOSTED_RUNNER = "ubuntu-24.04"


@dataclass(frozen=True)
class Job:
    """An entry of the workflow's matrix. Releases are text there, or 2.10 would be 2.1."""

    name: str
    session: str
    device: Device
    tf: str
    runner: tuple[str, ...]
    changed: bool = False
    """It runs only the cells that have no current result."""


@dataclass(frozen=True)
class _Session:
    session: str
    name: str
    call_spec: dict[str, str]


def jobs_from(listing: bytes, labels: Mapping[Device, str]) -> list[Job]:
    """`listing` is from `nox --list --json`. An accelerator without a runner's label gets no job,
    because GitHub would wait a day for that runner."""
    try:
        sessions = TypeAdapter(list[_Session]).validate_json(listing)
    except ValidationError as error:
        problem = error.errors()[0]["msg"]
        raise InputError(f"standard input is not from `nox --list --json`: {problem}.") from None
    jobs = []
    for each in sessions:
        device, tf = _column_of(each)
        label = labels.get(device, "").strip()
        if device is Device.CPU or label:
            runner = ("self-hosted", label) if label else (HOSTED_RUNNER,)
            jobs.append(Job(f"{device}-{tf}", each.session, device, tf, runner))
    return jobs


def with_work_to_do(jobs: Sequence[Job], project: Project, new: Collection[str]) -> list[Job]:
    """Those of the `new` releases in full, and the others only for what has changed."""
    rows, busy = project.rows(), []
    for job in jobs:
        spec = Spec.parse(job.tf)
        if any(release.name in new for release in spec.select()):
            busy.append(job)
        elif only_changed(plan(rows, spec, job.device), project.results, project.shelf):
            busy.append(replace(job, changed=True))
    return busy


def _column_of(session: _Session) -> tuple[Device, str]:
    """`gpu(2.15)` is a device with a release; `nightly` is a SPEC, run on the CPU."""
    try:
        device = Device(session.name) if session.call_spec else Device.CPU
        return device, Spec.parse(session.call_spec.get("tf", session.name)).text
    except (ValueError, InputError):
        raise InputError(
            f"the nox session {session.session!r} runs no column. List them with `-t matrix`."
        ) from None
