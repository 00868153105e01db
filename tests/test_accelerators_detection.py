"""Finding GPUs and TPUs, choosing releases for them, and sharing them out."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.hardware import card, plug_in_gpus, plug_in_pci

from tfrepro import devices
from tfrepro.devices import Chip, detect, visible_gpus
from tfrepro.envs.cuda import cannot_use
from tfrepro.envs.tpu import select_for_tpu
from tfrepro.errors import HarnessError
from tfrepro.execute.accelerators import leases
from tfrepro.host import missing_device
from tfrepro.releases import Spec, one_release

CHIPS = [Chip(f"GPU-{number}abc", "Fake") for number in range(3)]


@pytest.fixture(autouse=True)
def bare_machine(monkeypatch, tmp_path):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)
    monkeypatch.setattr(devices, "PCI_DEVICES", tmp_path)
    monkeypatch.setattr(leases, "LOCK_FOLDER", tmp_path)
    detect.cache_clear()
    yield
    detect.cache_clear()


@pytest.mark.parametrize(
    ("cards", "setting", "found"),
    [
        ([card(0), card(1)], None, ["GPU-0abc", "GPU-1abc"]),
        ([card(0), card(1)], "1, 0", ["GPU-1abc", "GPU-0abc"]),
        ([card(0), card(1)], "GPU-1a", ["GPU-1abc"]),
        ([card(0), card(1)], "0,7,1", ["GPU-0abc"]),
        ([card(0), card(1, model="Other"), card(2)], None, ["GPU-0abc", "GPU-2abc"]),
        ([None, card(1, minor=None)], None, ["GPU-1abc"]),
        ([card(0, slices=[None, card(0, id="MIG-a"), card(0, id="MIG-b")])], None, ["MIG-a"]),
    ],
)
def test_the_gpus_that_cells_may_use(monkeypatch, cards, setting, found):
    plug_in_gpus(cards, monkeypatch.setattr)
    if setting is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", setting)
    assert [chip.id for chip in detect("gpu").chips] == found
    assert missing_device("gpu") == ""


@pytest.mark.parametrize("setting", ["", "-1", "none", "GPU-"])
def test_hidden_gpus_are_missing(monkeypatch, setting):
    plug_in_gpus([card(0)], monkeypatch.setattr)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", setting)
    assert "CUDA_VISIBLE_DEVICES hides" in missing_device("gpu")


@given(st.lists(st.sampled_from(["0", "1", "2", "3", "-1", "GPU-1", "GPU-", ""])))
def test_a_longer_setting_only_adds_gpus_and_never_one_twice(entries):
    shorter, longer = (visible_gpus(CHIPS, ",".join(e)) for e in (entries[:-1], entries))
    assert longer[: len(shorter)] == shorter
    assert len(set(longer)) == len(longer)


def test_googles_other_devices_are_no_tpus(tmp_path):
    plug_in_pci(tmp_path, (0x1AE0, 0x0042, 0x0058), (0x8086, 0x005E, 0))
    assert missing_device("tpu") == "no TPU on the PCI bus"


@pytest.mark.parametrize(("ids", "model"), [((0x27, 0x4F), "TPU v3"), ((0x63, 0), "TPU v5e")])
def test_tpus_are_known_by_their_ids(tmp_path, ids, model):
    plug_in_pci(tmp_path, *[(0x1AE0, *ids)] * 4)
    found = detect("tpu")
    assert (len(found.chips), found.model, found.driver) == (4, model, "vfio-pci")


@pytest.mark.parametrize(
    ("release", "capability", "driver", "reason"),
    [
        ("2.3", (7, 5), "470.57.02", ""),
        ("2.3", (8, 0), "550.54", "capability 8.0"),
        ("2.4", (9, 0), "550.54", ""),
        ("2.20", (12, 0), "580.1", "capability 12.0"),
        ("2.17", (5, 2), "550.54", "capability 5.2"),
        ("2.15", (7, 5), "470.57.02", "driver 525.60"),
    ],
)
def test_releases_that_cannot_use_a_card(release, capability, driver, reason):
    found = cannot_use(one_release(release), capability, driver)
    assert reason in found and bool(found) == bool(reason)


def test_an_exact_release_is_never_swapped_for_one_with_a_tpu_build():
    assert [str(r) for r in select_for_tpu(Spec.parse("2.17.0,2.18.1"))] == ["2.17.0", "2.18.1"]


def test_no_chip_is_lent_twice_and_wide_cells_get_their_turn():
    def borrow(count):
        with leases.lease(CHIPS, count, threading.Event()) as chips:
            start = time.monotonic()
            time.sleep(0.03)
            assert len(chips) == count
            return [(chip.id, start, time.monotonic()) for chip in chips]

    with ThreadPoolExecutor(8) as pool:
        spans = sorted(span for held in pool.map(borrow, [1, 3, 2, 1] * 2) for span in held)
    for (chip, _, end), (next_chip, start, _) in pairwise(spans):
        assert chip != next_chip or end <= start


def test_cancelling_ends_the_wait():
    cancelled = threading.Event()
    with leases.lease(CHIPS, 3, cancelled):
        threading.Timer(0.1, cancelled.set).start()
        with pytest.raises(HarnessError, match="cancelled"), leases.lease(CHIPS, 1, cancelled):
            pass
