"""The TensorFlow release that a report names."""

import re
from dataclasses import dataclass

from tfrepro.releases import Release, catalogue

_FIELD = re.compile(
    r"(?:tensorflow|\btf)[ _.*]{1,3}(?:version|library)(?:__)?(?: ?\([^()]{0,200}\))?[*: =]*+", re.I
)
_NEXT_FIELD = re.compile(r"\n\s*+(?:[-*] |#|\*\*)|python|cuda|cudnn|keras|bazel|numpy", re.I)
_MENTION = re.compile(
    r"(?<![\w-])(?:tensorflow(?:[-_][cg]pu)?|tf(?:-nightly)?)[ :=*`|-]{0,12}v?(?=[12]\.\d)"
    # In a path it is only the name of the reporter's environment.
    r"(?![\w.-]{0,30}+[/\\][a-z])",
    re.I,
)
_VERSION = re.compile(
    r"(?<![\d.])([12]|tf(?=\.\d+\.\d))\.(\d{1,2})(?:\.(\d{1,2}))?(?!\d)"
    r"(?P<rest>[-.]?(?:rc|dev|post)\d*+)?(?P<git>-\d++-g[0-9a-f]++)?(?P<keras>-tf)?",
    re.I | re.A,
)


@dataclass(frozen=True)
class Reported:
    text: str = ""
    release: Release | None = None
    """None for a nightly, and for a version that is no known release."""


def reported_in(text: str) -> Reported:
    """From the form's field, else from the first sentence that names one.

    >>> reported_in("- TensorFlow version: v2.5.0-rc3-213-ga4dfb8d1a71 2.5.0").release.name
    '2.5.0'
    """
    for field in _FIELD.finditer(text):
        value = text[field.end() : field.end() + 200]
        if (found := parse_version(_NEXT_FIELD.split(value, maxsplit=1)[0])).text:
            return found
    for mention in _MENTION.finditer(text):
        if (found := parse_version(text[mention.end() : mention.end() + 40].split()[0])).text:
            return found
    return Reported()


def parse_version(text: str) -> Reported:
    matches = [match for match in _VERSION.finditer(text) if not match["keras"]]
    # A git description names the last tag, which for a nightly is years old.
    described = [match for match in matches if match["git"] and match[1] == "2"]
    match = next((match for match in matches if not match["git"]), next(iter(described), None))
    if match is None:
        return Reported("nightly" if matches or "nightly" in text.lower() else "")
    if "dev" in (match["rest"] or ""):
        return Reported(match[0])
    minor = (1 if match[1] == "1" else 2, int(match[2]))
    known = catalogue()
    exact = known.by_name.get(f"{minor[0]}.{minor[1]}.{match[3]}")
    if match[3] == "0" and exact is None:
        # Some minors began with a later patch.
        exact = next((release for release in known.published if release.minor == minor), None)
    return Reported(match[0], exact or known.newest.get(minor))
