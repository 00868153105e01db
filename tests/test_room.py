"""What is in use at once fits the cap, and nobody waits for ever."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tfrepro.envs.lock import Package, Request
from tfrepro.envs.room import Room
from tfrepro.releases import catalogue
from tfrepro.sizes import GB

REQUESTS = [Request(release) for release in catalogue().default[:8]]


@pytest.mark.parametrize(("cap", "most"), [(1 * GB, 2), (6 * GB, 3)])
def test_batches_and_their_writers_keep_to_the_cap(cap, most):
    room, in_use, counts = Room(cap), [], []

    def use(request):
        in_use.append(request)
        counts.append(len(set(in_use)))
        time.sleep(0.002)

    def cell(own, writer):
        with room.for_cell([writer, own]):
            use(writer)
            in_use.remove(writer)

    def batch(own):
        with room.for_batch(own):
            use(own)
            writers = random.Random(own.release.name).choices(REQUESTS, k=10)
            list(cells.map(cell, [own] * 10, writers))
            in_use.remove(own)

    with ThreadPoolExecutor(6) as cells, ThreadPoolExecutor(4) as batches:
        list(batches.map(batch, REQUESTS, timeout=60))
    assert len(counts) == 88
    assert max(counts) <= most


def test_extras_take_no_turn_of_their_own():
    room, base = Room(1 * GB), REQUESTS[0]
    with_extras = Request(base.release, base.build, (Package("addon"),))

    def enter():
        with room.for_batch(with_extras), room.for_cell([with_extras]):
            return True

    with ThreadPoolExecutor(1) as pool, room.for_batch(base), room.for_cell([base]):
        assert pool.submit(enter).result(timeout=30)
