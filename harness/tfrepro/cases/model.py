"""The shape of `case.yaml`. The descriptions become the JSON Schema that editors show."""

import re
import shlex
import signal
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
    model_validator,
)

from tfrepro.devices import Device
from tfrepro.errors import InputError, suggest
from tfrepro.releases import REPORTED, Release, Spec, one_release
from tfrepro.sizes import GB, parse_size

MEMORY_LIMIT = 4 * GB
DEFAULT_KERAS = "default"
LEGACY_KERAS = "legacy"
NAME_PATTERN = r"\w[\w.+-]{0,99}"
NEED_A_MESSAGE = ("AssertionError", "Exception", "BaseException")
# These come from outside, so they end a cell as `error`.
OUTSIDE_SIGNALS = ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")

_ROLES = ("chief", "worker", "ps", "evaluator")
_RESERVED_VARIABLES = ("HOME", "TMPDIR", "PATH", "PYTHONPATH", "PYTHONHOME", "NO_GCE_CHECK")
# Windows lacks some of these, and cases are read there too.
_SIGNALS = {"SIGBUS", "SIGTRAP", "SIGSYS", "SIGPIPE", *signal.Signals.__members__}
_SIGNAL_ALIASES = {
    "SIG4": "SIGILL", "SIG6": "SIGABRT", "SIGIOT": "SIGABRT", "SIG7": "SIGBUS", "SIG8": "SIGFPE",
    "SIG9": "SIGKILL", "SIG11": "SIGSEGV",
}  # fmt: skip

T = TypeVar("T")


def _from_text(parse: Any, description: str, join: Any = ",".join) -> Any:
    def validate(value: object) -> Any:
        if isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = join(value)
        if not isinstance(value, str):
            raise ValueError(f"should be {description}.")
        try:
            return parse(value)
        except InputError as error:
            raise ValueError(str(error)) from error

    return PlainValidator(validate)


def _as_list(value: object) -> object:
    return value if isinstance(value, list) else [value]


def _name(text: str) -> str:
    if not re.fullmatch(NAME_PATTERN, text):
        raise ValueError("a name holds only letters, digits and . _ + -, such as save-model.")
    return text


def _class_name(text: str) -> str:
    name = text.rpartition(".")[2]
    if not name.isidentifier():
        raise ValueError("should be a class, such as ValueError. Its text goes under `message`.")
    return "OSError" if name in ("IOError", "EnvironmentError") else name


def _signal_name(text: str) -> str:
    name = "SIG" + text.upper().removeprefix("SIG")
    name = _SIGNAL_ALIASES.get(name, name)
    if name in OUTSIDE_SIGNALS:
        raise ValueError(f"{name} comes from outside, so it says nothing about TensorFlow.")
    if name not in _SIGNALS:
        raise ValueError(f"unknown signal {text!r}. {suggest(name, sorted(_SIGNALS))}")
    return name


def _keras(text: str) -> str:
    if text in (DEFAULT_KERAS, LEGACY_KERAS) or re.fullmatch(r"3\.[0-9]+\.[0-9]+", text):
        return text
    nearest = f"Did you mean '{text}.0'?" if re.fullmatch(r"3\.[0-9]+", text) else ""
    raise ValueError(f"should be default, legacy or a Keras 3 version such as 3.7.0. {nearest}")


def _requirement(text: str) -> str:
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        parsed = Requirement(text)
    except InvalidRequirement:
        raise ValueError(f"{text!r} is not a requirement, such as dm-sonnet==2.0.2.") from None
    if parsed.url or parsed.marker:
        raise ValueError("a package comes from the index, with no URL and no marker.")
    if re.fullmatch(r"tensorflow([-_](cpu|gpu|tpu))?|tf[-_]nightly.*", parsed.name.lower()):
        raise ValueError("TensorFlow comes from the column. Limit releases with `requires`.")
    return str(parsed)


def _variable(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", name):
        raise ValueError(f"{name!r} is not the name of an environment variable.")
    if name in _RESERVED_VARIABLES or name.startswith(("LD_", "TFREPRO_")):
        raise ValueError(f"{name} is set by the harness.")
    return name


def _role(name: str) -> str:
    if name not in _ROLES:
        raise ValueError(f"unknown role {name!r}. {suggest(name, _ROLES)}")
    return name


def _growth(text: str) -> int:
    size = parse_size(text)
    if not 0 < size <= MEMORY_LIMIT * 3 // 4:
        raise InputError("should be at most 3GB, since a cell may use 4GB in all.")
    return size


def _releases(text: str) -> Spec:
    if REPORTED in text.lower():
        raise InputError(f"`{REPORTED}` goes only with --tf. Here, write a range such as ..2.1.")
    return Spec.parse(text)


def _wording(text: str) -> str:
    if not re.search(r"\w", text) or "\x1b" in text:
        raise ValueError("should be some words of the message, as plain text.")
    return text


def _workers(roles: dict[str, int]) -> dict[str, int]:
    if roles and not roles.keys() & {"chief", "worker"}:
        raise ValueError("needs a chief or a worker.")
    return roles


def _source(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"]+", text):
        raise ValueError("should be the report's URL, starting with https://.")
    return text


_SCALAR: dict[str, Any] = {"type": ["string", "number"]}
_SCALARS = WithJsonSchema({"anyOf": [_SCALAR, {"type": "array", "items": _SCALAR}]})

Many = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
"""One value, or a list of them."""
Text = Annotated[
    str, Field(min_length=1, max_length=2000, pattern=r"^[^\x00]*$"), WithJsonSchema(_SCALAR)
]
Name = Annotated[str, AfterValidator(_name)]
Releases = Annotated[Spec, _from_text(_releases, "releases, such as 2.3..2.15"), _SCALARS]
OneRelease = Annotated[Release, _from_text(one_release, "a release"), WithJsonSchema(_SCALAR)]
Keras = Annotated[str, AfterValidator(_keras)]
Requirement = Annotated[str, AfterValidator(_requirement)]
Variables = dict[
    Annotated[str, AfterValidator(_variable)],
    Annotated[
        str, Field(pattern=r"^[^\x00]*$"), WithJsonSchema({"type": ["string", "number", "boolean"]})
    ],
]
Count = Annotated[int, Field(ge=1, le=16)]


def _shorthand(key: str) -> BeforeValidator:
    """Lets a plain value stand for a mapping of `key` alone."""
    return BeforeValidator(lambda value: value if isinstance(value, dict) else {key: value})


class Model(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        frozen=True,
        str_strip_whitespace=True,
        defer_build=True,
    )


class Failure(Model):
    raises: Annotated[str, AfterValidator(_class_name)] = Field(
        "", description="The exception's class, or a base of it."
    )
    message: Many[Annotated[Text, AfterValidator(_wording)]] = Field(
        (),
        description="Plain text in the message, where a lone … stands for any text. Or a list.",
    )
    signal: Many[Annotated[str, AfterValidator(_signal_name), WithJsonSchema(_SCALAR)]] = Field(
        (), description="The signal that kills the script, such as SIGSEGV, or a list."
    )
    hang: bool = Field(False, description="The script runs out of time.")


class Symptom(Failure):
    """How the bug shows. One of raises, signal, hang, log and memory."""

    log: Many[Annotated[Text, Field(pattern=r"^[^\n]*$")]] = Field(
        (), description="Plain text in one line of the output, or a list of wordings."
    )
    memory: Annotated[
        int, _from_text(_growth, "a size, such as 500MB"), WithJsonSchema({"type": "string"})
    ] = Field(0, description="Memory grows by more than this after the import, such as 500MB.")

    @model_validator(mode="after")
    def _is_one_narrow_symptom(self) -> Self:
        kinds = [k for k in ("raises", "signal", "hang", "log", "memory") if getattr(self, k)]
        if len(kinds) != 1:
            found = f", not {' and '.join(kinds)}" if kinds else ""
            raise ValueError(f"needs one of raises, signal, hang, log and memory{found}.")
        if self.message and kinds[0] not in ("raises", "signal"):
            raise ValueError("`message` goes only with `raises` or `signal`.")
        if self.raises in NEED_A_MESSAGE and not self.message:
            raise ValueError(f"{self.raises} needs a `message`, or any such failure would match.")
        return self


class Where(Failure):
    """The cells that have a verdict. Under `other` it also names the failure."""

    tf: Releases | None = Field(None, description="The releases. Default: all.")
    device: Many[Device] = Field((), description="The device kinds. Default: all.")
    variant: Many[str] = Field((), description="The variants; the plain one is `default`.")

    @property
    def names_failure(self) -> bool:
        return bool(self.raises or self.message or self.signal or self.hang)


Wheres = Many[Annotated[Where, _shorthand("tf")]]


class Expect(Model):
    """Where the check does not pass."""

    bug: Wheres = Field((), description="Where the symptom shows.")
    other: Wheres = Field((), description="Where the script fails in another way, and how.")


class Requires(Model):
    """What the check needs. Elsewhere it is skipped."""

    tf: Releases | None = Field(None, description="The releases that have the API.")
    device: Many[Device] = Field((), description="The device kinds that can show it.")
    physical: bool = Field(False, description="Each of `devices` must be a real one.")
    reason: Text = Field("", description="Shown in the cells that `tf` leaves out.")


class ExtraPackage(Model):
    """A package from the index. A plain requirement needs no mapping."""

    name: Requirement = Field(description="A requirement, such as horovod==0.28.1.")
    compile: bool = Field(False, description="Build it from source against each release.")
    build_with: Many[Requirement] = Field((), description="Packages that compiling needs.")
    build_env: Variables = Field({}, description="Environment variables for compiling.")

    @model_validator(mode="after")
    def _build_settings_need_compile(self) -> Self:
        if (self.build_with or self.build_env) and not self.compile:
            raise ValueError("`build_with` and `build_env` need `compile: true`.")
        return self


class Process(Model):
    """What a check and a step both say about running a script."""

    script: Text = Field("", description="A Python file in the case's folder.")
    packages: Many[Annotated[ExtraPackage, _shorthand("name")]] = Field(
        (), description="Extra packages."
    )
    env: Variables = Field({}, description="Environment variables.")
    workers: Annotated[
        dict[Annotated[str, AfterValidator(_role)], Count],
        _shorthand("worker"),
        AfterValidator(_workers),
    ] = Field({}, description="Processes with TF_CONFIG: a number, or a number for each role.")
    launcher: Annotated[
        tuple[str, ...],
        _from_text(lambda text: tuple(shlex.split(text)), "a command", shlex.join),
        _SCALARS,
    ] = Field((), description="A command that starts the script, such as horovodrun -np 2.")


class Step(Process):
    """One process of several that share a folder. What it does not say, the check does."""

    tf: Releases | None = Field(None, description="Its own releases: one variant for each.")
    keras: Keras = Field("", description="Its own Keras, whatever the variant.")


class Check(Process):
    """One row of the table."""

    title: Text = Field("", description="What the check shows.")
    steps: tuple[Annotated[Step, _shorthand("script")], ...] = Field(
        (), max_length=8, description="Scripts to run in turn. The symptom is the last one's."
    )
    symptom: Symptom | None = None
    expect: Expect = Field(default_factory=Expect)
    control_for: str = Field("", description="The check whose bug counts only if this one passes.")
    workaround_for: str = Field("", description="The check whose bug this one avoids.")
    requires: Requires = Field(default_factory=Requires)
    devices: Count | None = Field(None, description="Logical devices. Default: the case's.")
    timeout: float = Field(60, gt=0, le=3600, description="Seconds, not counting the import.")
    repeat: int = Field(1, ge=1, le=1000, description="Attempts, for a race.")
    keras: Many[Keras] = Field(
        (DEFAULT_KERAS,),
        min_length=1,
        description="default, legacy or a Keras 3 version: one variant for each.",
    )
    cuda_build: bool = Field(False, description="Use the CUDA build, even on a CPU.")

    @property
    def target(self) -> str:
        return self.control_for or self.workaround_for


class CaseFile(Model):
    """One reported issue."""

    title: Text = Field(description="The bug, in one line.")
    source: Annotated[str, AfterValidator(_source)] = Field("", description="The report's URL.")
    reported_on: OneRelease | None = Field(
        None, description="The reporter's release. One older than 2.3 joins a full run."
    )
    tags: Many[Name] = Field((), description="Areas, such as distribute or saving.")
    intended: Text = Field("", description="Why maintainers call this behaviour intended.")
    devices: Count = Field(1, description="Logical devices.")
    include: Many[Text] = Field(
        (), description="Your own packages or modules, by path from here, for scripts to import."
    )
    checks: dict[Name, Check] = Field(
        min_length=1, max_length=200, description="The first one is the reported bug."
    )
