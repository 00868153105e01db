"""Which entry of `expect` speaks of a cell."""

from collections.abc import Iterator

from tfrepro.cases.case import PLAIN_VARIANT
from tfrepro.cases.model import Expect, Where
from tfrepro.devices import Device
from tfrepro.releases import Release


def entries_for(
    expect: Expect, release: Release, device: Device, variant: str
) -> Iterator[tuple[str, Where]]:
    """The verdicts that `expect` gives the cell. The loader allows at most one."""
    for verdict, wheres in (("bug", expect.bug), ("other", expect.other)):
        for where in wheres:
            if applies(where, device, variant) and (where.tf is None or where.tf.covers(release)):
                yield verdict, where


def applies(where: Where, device: Device, variant: str) -> bool:
    return (not where.device or device in where.device) and (
        not where.variant or variant in where.variant or (variant or PLAIN_VARIANT) in where.variant
    )
