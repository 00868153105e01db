"""TPU builds, which only some releases have, and where their `libtpu` comes from."""

import json
import os
from functools import cache

from tfrepro.releases import DATA, Release, Spec, catalogue

TPU_BUILDS = DATA / "tpu_builds.json"

_FIRST_WITH_LIBTPU_ON_THE_INDEX = (2, 19)
_GOOGLES_LIBTPU_PAGE = "https://storage.googleapis.com/libtpu-tf-releases/index.html"


@cache
def tpu_builds() -> frozenset[str]:
    """The releases for which `tensorflow-tpu` exists."""
    return frozenset(json.loads(TPU_BUILDS.read_bytes()))


def select_for_tpu(spec: Spec) -> list[Release]:
    """As `spec.select`, but a minor means its newest patch that has a TPU build.

    >>> [str(release) for release in select_for_tpu(Spec.parse("2.15,2.18"))]
    ['2.15.1', '2.18.0']
    """
    built = [r for r in catalogue().published if r.name in tpu_builds() and spec.covers(r)]
    newest = {release.minor: release for release in built}
    return sorted({r if r in built or r.moves else newest.get(r.minor, r) for r in spec.select()})


def libtpu_page(release: Release) -> str:
    """The page that lists the release's `libtpu`, or nothing if the index has it."""
    if release.minor >= _FIRST_WITH_LIBTPU_ON_THE_INDEX:
        return ""
    return os.environ.get("TFREPRO_LIBTPU_PAGE", _GOOGLES_LIBTPU_PAGE)
