"""TensorFlow releases, and the SPEC language that selects them."""

import json
import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from tfrepro.errors import InputError

Number = tuple[int, ...]

DATA = Path(__file__).parent / "envs" / "data"
RELEASE_LIST = DATA / "releases.json"
FIRST_DEFAULT_MINOR = (2, 3)
FIRST_WITH_KERAS_3 = (2, 16)
NIGHTLY = "nightly"
TODAY = "today"
REPORTED = "reported"

_END = sys.maxsize
_MAX_SPEC_LENGTH = 2000
_VERSION = re.compile(
    r"(?:(?:tensorflow|tf)[ =-]{0,4})?v?([0-9]{1,3})\.([0-9]{1,3})(?:\.([0-9]{1,3})|\.[x*])?"
)


@dataclass(frozen=True, order=True)
class Release:
    """One column of the table: an exact release, or `today` or `nightly`, which move."""

    number: Number
    name: str
    python: str = field(compare=False)
    published: date = field(compare=False)
    has_cpu_build: bool = field(compare=False, default=True)

    @property
    def minor(self) -> Number:
        return self.number[:2]

    @property
    def moves(self) -> bool:
        return self.name in (TODAY, NIGHTLY)

    @property
    def label(self) -> str:
        """The shortest name that selects it in `--tf`: 2.15 for the newest 2.15.x, else exact."""
        return dotted(self.minor) if catalogue().newest.get(self.minor) == self else self.name

    def __str__(self) -> str:
        return self.name


class Catalogue:
    """Every known release, oldest first."""

    def __init__(self, published: Iterable[Release]) -> None:
        self.published = sorted(published)
        self.newest = {release.minor: release for release in self.published}
        self.latest = last = self.published[-1]
        self.default = [r for r in self.newest.values() if r.minor >= FIRST_DEFAULT_MINOR]
        self.today = Release(last.number, TODAY, last.python, last.published)
        next_minor = (last.number[0], last.number[1] + 1, 0)
        self.nightly = Release(next_minor, NIGHTLY, last.python, last.published)
        self.all = [*self.published, self.today, self.nightly]
        self.by_name = {release.name: release for release in self.all}


@cache
def catalogue() -> Catalogue:
    entries = json.loads(RELEASE_LIST.read_bytes())["releases"]
    return Catalogue(
        Release(
            number_of(entry["version"]),
            entry["version"],
            entry["python"],
            date.fromisoformat(entry["published"]),
            entry["cpu_build"],
        )
        for entry in entries
    )


def number_of(version: str) -> Number:
    return tuple(map(int, version.split(".")))


def dotted(number: Number) -> str:
    return ".".join(map(str, number))


@dataclass(frozen=True)
class _Term:
    """An inclusive range. A bound is a minor or an exact release."""

    low: Number
    high: Number
    only: str = ""
    """The name of a moving column, when the term is just that."""

    def covers(self, release: Release) -> bool:
        if self.only:
            return release.name == self.only
        # `today` has the newest release's number, but is not that exact release.
        if release.moves and self.high == release.number:
            return False
        return self.low <= release.number <= (*self.high, _END)


@dataclass(frozen=True)
class Spec:
    """A parsed SPEC.

    In `case.yaml` a minor covers all its patches; in `--tf` it selects the newest one.

    >>> [str(release) for release in Spec.parse("2.1, TF 2.9..v2.10.0").select()]
    ['2.1.4', '2.9.3', '2.10.0']
    >>> Spec.parse("2.1").covers(catalogue().by_name["2.10.0"])
    False
    """

    text: str
    terms: tuple[_Term, ...]
    reported: bool = False
    """It also asks, for each case, for the older releases on which that case was reported."""

    @staticmethod
    @cache
    def parse(text: str) -> "Spec":
        """Raises InputError for a malformed term or an unknown release."""
        if len(text) > _MAX_SPEC_LENGTH:
            raise InputError(f"a release spec is limited to {_MAX_SPEC_LENGTH} characters.")
        parts = [" ".join(part.split()) for part in text.lower().split(",")]
        terms = tuple(_parse_term(part) for part in parts if part and part != REPORTED)
        if not any(parts):
            raise InputError("no release is named. Write one such as 2.15, 2.8..2.12 or all.")
        return Spec(text.strip(), terms, reported=bool({"all", REPORTED} & set(parts)))

    def covers(self, release: Release) -> bool:
        return any(term.covers(release) for term in self.terms)

    def select(self) -> list[Release]:
        """The columns that `--tf` means: in each minor of a term its newest patch, and its ends."""
        known = catalogue()
        chosen: set[Release] = set()
        for term in self.terms:
            if term.only:
                chosen.add(known.by_name[term.only])
                continue
            covered = [release for release in known.published if term.covers(release)]
            chosen.update({release.minor: release for release in covered}.values())
            chosen.update(release for release in covered if release.number == term.low)
        return sorted(chosen)

    def __str__(self) -> str:
        return self.text


def one_release(text: str) -> Release:
    """The release that `text` selects, which must be exactly one."""
    selected = Spec.parse(text).select()
    if len(selected) != 1:
        raise InputError(f"{text!r} names {len(selected)} releases. Name one, such as 2.15.")
    return selected[0]


def _parse_term(text: str) -> _Term:
    if text == "all":
        return _Term(FIRST_DEFAULT_MINOR, (_END,))
    if text in (TODAY, NIGHTLY):
        return _Term((), (), only=text)
    start, is_range, end = (part.strip() for part in text.partition(".."))
    if not is_range:
        end = start
    if not (start or end):
        raise InputError("'..' needs a release on one side, such as 2.16.. or ..2.1.")
    term = _Term(_parse_bound(start) if start else (), _parse_bound(end) if end else (_END,))
    if term.low > (*term.high, _END):
        raise InputError(f"the range {text!r} runs backwards. Did you mean '{end}..{start}'?")
    return term


def _parse_bound(text: str) -> Number:
    known = catalogue()
    if text == "latest":
        return known.latest.minor
    if not (match := _VERSION.fullmatch(text)):
        raise InputError(f"{text!r} is not a release. {_spelling_hint(text)}")
    number = tuple(int(part) for part in match.groups() if part is not None)
    if number in known.newest or dotted(number) in known.by_name:
        return number
    patches = [release.number for release in known.published if release.minor == number[:2]]
    nearest = _nearest(number, patches or list(known.newest))
    newer = " If it is new, run `tfrepro refresh`." if number > known.latest.number else ""
    raise InputError(f"unknown release {dotted(number)}. Did you mean '{dotted(nearest)}'?{newer}")


def _nearest(number: Number, candidates: Sequence[Number]) -> Number:
    return max((each for each in candidates if each <= number), default=candidates[0])


def _spelling_hint(text: str) -> str:
    versions = [match[0] for match in _VERSION.finditer(text)]
    if len(versions) == 2:
        return f"Did you mean '{'..'.join(versions)}' or '{','.join(versions)}'?"
    if versions and text.startswith("<"):
        return f"Did you mean '..{versions[0]}', which includes {versions[0]}?"
    if versions:
        return f"Did you mean '{versions[0]}{'..' if set(text) & set('>+') else ''}'?"
    if words := get_close_matches(text, ["all", "latest", NIGHTLY, TODAY, REPORTED], n=1):
        return f"Did you mean {words[0]!r}?"
    return "Write one such as 2.15, 2.15.0, 2.8..2.12, 2.16.., latest or all."
