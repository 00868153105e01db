"""Which package a boundary between two releases belongs to. Pure: the probes are handed in."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from packaging.version import Version

from tfrepro.cases.model import LEGACY_KERAS
from tfrepro.judge.bisection import Boundary, find_boundaries
from tfrepro.releases import Release

_REPOSITORIES = {
    "tensorflow": "tensorflow/tensorflow",
    "keras": "keras-team/keras",
    "tf-keras": "keras-team/tf-keras",
    "numpy": "numpy/numpy",
    "dm-sonnet": "google-deepmind/sonnet",
    "horovod": "horovod/horovod",
    "tensorflow-probability": "tensorflow/probability",
    "tensorflow-recommenders": "tensorflow/recommenders",
}
# Of all that a release's lock holds, these change what scripts do.
_SUSPECTS = ("keras", "tf-keras", "numpy")


@dataclass(frozen=True)
class Blamed:
    package: str
    versions: Boundary[str]
    evidence: str = ""
    """What was held still, or what else changed."""
    releases: Boundary[Release] | None = None

    @property
    def link(self) -> str:
        """To upstream's comparison of the two. Empty for a package whose home is not known."""
        repository, versions = _REPOSITORIES.get(self.package), self.versions
        if not repository or not (versions.before[0].isdigit() and versions.after[0].isdigit()):
            return ""
        return f"https://github.com/{repository}/compare/v{versions.before}...v{versions.after}"


@dataclass(frozen=True)
class Witnesses:
    locked: Callable[[Release], Mapping[str, str]]
    keras_versions: Callable[[Release], Sequence[str]]
    with_keras: Callable[[Release, str], bool | None]
    """The answer on that release with another Keras, or None where that cannot be had."""
    extras: Sequence[str] = ()
    """The script's own packages. Each release gets the versions of its day."""


def blame(boundary: Boundary[Release], witnesses: Witnesses) -> Blamed:
    """Keras, if the answer follows it on a TensorFlow that is held still. Otherwise TensorFlow."""
    before, after = witnesses.locked(boundary.before), witnesses.locked(boundary.after)
    changed = {
        name: f"{name} {before[name]} → {after[name]}"
        for name in (*_SUSPECTS, *witnesses.extras)
        if name in before and name in after and before[name] != after[name]
    }
    remarks = []
    if "keras" in changed and is_keras_3(after["keras"]):
        old, new = before["keras"], after["keras"]
        # Keras 2 lives on as tf-keras, which only the newer release has.
        swaps = [(boundary.after, old if is_keras_3(old) else LEGACY_KERAS, not boundary.breaks)]
        swaps += [(boundary.before, new, boundary.breaks)] * is_keras_3(old)
        for held, keras, if_keras_is_to_blame in swaps:
            if (answer := witnesses.with_keras(held, keras)) is None:
                continue
            if answer == if_keras_is_to_blame:
                return _within_keras(boundary, held, old, new, witnesses)
            remarks.append(f"It is not Keras: {held} does the same with Keras {keras}.")
            del changed["keras"]
            break
    if changed:
        remarks.append(f"Changed with it, and not ruled out: {', '.join(changed.values())}.")
    unknown = tuple(map(str, boundary.unknown))
    versions = Boundary(boundary.before.name, boundary.after.name, boundary.breaks, unknown)
    return Blamed("tensorflow", versions, " ".join(remarks), boundary)


def is_keras_3(version: str) -> bool:
    return Version(version).major >= 3


def _within_keras(
    boundary: Boundary[Release], held: Release, old: str, new: str, witnesses: Witnesses
) -> Blamed:
    # A late patch of one minor may hold a newer Keras than the next minor's first release.
    known = {old: not boundary.breaks, new: boundary.breaks}
    low, high = sorted(known, key=Version)
    between = [
        version
        for version in witnesses.keras_versions(held)
        if is_keras_3(version) and Version(low) < Version(version) < Version(high)
    ]
    (versions,) = find_boundaries(
        [low, *between, high],
        known,
        lambda version: known[version] if version in known else witnesses.with_keras(held, version),
    )
    evidence = (
        f"Seen between TensorFlow {boundary.before} and {boundary.after}."
        f" On {held} alone, changing Keras makes the difference."
    )
    return Blamed("keras", versions, evidence, boundary)
