"""The two searches of `bisect`: along TensorFlow's releases, and along one package's versions."""

import re
from collections.abc import Mapping, Sequence

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from tfrepro.cases.case import Row
from tfrepro.cases.model import DEFAULT_KERAS, LEGACY_KERAS
from tfrepro.envs.listing import NotListedError
from tfrepro.envs.lock import Package
from tfrepro.errors import InputError
from tfrepro.judge.bisection import find_boundaries
from tfrepro.matrix.cell import Cell
from tfrepro.releases import FIRST_WITH_KERAS_3, Release, catalogue
from tfrepro.triage.blame import Blamed, Witnesses, blame, is_keras_3
from tfrepro.triage.probes import Probes, versions_of, with_keras, with_package

_IMPORTS_KERAS = re.compile(rb"^[ \t]*(?:import|from) +keras\b", re.M)


def along_releases(row: Row, scanned: Sequence[Release], probes: Probes) -> list[Blamed]:
    known = catalogue()
    between = [release for release in known.published if min(scanned) < release < max(scanned)]
    firsts = {release.minor: release for release in reversed(known.published)}

    def cost(release: Release) -> int:
        # Each patch release is an environment to build, and most changes come with a minor's first.
        return 0 if release in known.default else 1 if release == firsts[release.minor] else 2

    def answer_with_keras(release: Release, keras: str) -> bool | None:
        # `import keras` gets Keras 3, whatever tf.keras is.
        if keras == LEGACY_KERAS and any(map(_IMPORTS_KERAS.search, row.files.values())):
            return None
        return probes.answer(Cell(with_keras(row, keras), release))

    def locked(release: Release) -> Mapping[str, str]:
        """Without the Keras that this row does not use."""
        is_own = row.keras == DEFAULT_KERAS or release.minor < FIRST_WITH_KERAS_3
        versions = probes.locked(Cell(row, release))
        return {name: version for name, version in versions.items() if is_own or name != "keras"}

    extras = [Package(each.name).name for each in row.steps[-1].packages]
    witnesses = Witnesses(
        locked, lambda held: versions_of("keras", held.python), answer_with_keras, extras
    )
    found = find_boundaries(
        sorted({*scanned, *between}), scanned, lambda r: probes.answer(Cell(row, r)), cost
    )
    return [blame(boundary, witnesses) for boundary in found]


def version_cells(row: Row, release: Release, package: str, wanted: str) -> dict[str, Cell]:
    """A cell for each version within `wanted`, which is a specifier such as `>=3.5`."""
    try:
        specifier = SpecifierSet(wanted)
    except InvalidSpecifier:
        raise InputError(f"--versions: {wanted!r} is not a range such as '>=3.5,<3.9'.") from None
    compiled = any(p.compile and Package(p.name).name == package for p in row.steps[-1].packages)
    try:
        versions = list(
            specifier.filter(versions_of(package, release.python, from_source=compiled))
        )
    except NotListedError as error:
        raise InputError(f"--package: {error}") from error
    if package == "keras" and release.minor >= FIRST_WITH_KERAS_3:
        rows = {v: with_keras(row, v) for v in versions if is_keras_3(v)}
    else:
        rows = {v: with_package(row, package, v) for v in versions}
    if not rows:
        raise InputError(f"--package: no version of {package}{wanted} has a wheel for {release}.")
    return {version: Cell(varied, release) for version, varied in rows.items()}


def along_versions(package: str, cells: Mapping[str, Cell], probes: Probes) -> list[Blamed]:
    """Every version is asked, since a bug may last for one patch."""
    found = find_boundaries(list(cells), cells, lambda version: probes.answer(cells[version]))
    return [Blamed(package, each, f"On TensorFlow {cells[each.after].release}.") for each in found]
