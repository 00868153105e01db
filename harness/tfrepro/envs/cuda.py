"""The CUDA libraries of each release, without root, and the cards that a release can use."""

from collections.abc import Iterable
from dataclasses import dataclass

from tfrepro.envs.lock import Archive
from tfrepro.releases import Number, Release, dotted, number_of


@dataclass(frozen=True)
class Toolkit:
    """What a release needs beside TensorFlow's own wheel."""

    archives: tuple[Archive, ...] = ()
    wheels: tuple[str, ...] = ()
    extra: str = ""
    excluded: tuple[str, ...] = ()


# conda-forge's toolkit has no ptxas, which XLA needs, and from 2.11 so does every optimizer.
_PTXAS = "nvidia-cuda-nvcc-cu11==11.8.89"
_TOOLKIT_FROM: dict[Number, Toolkit] = {
    (2, 0): Toolkit(
        (
            Archive(
                "cudatoolkit-10.0.130-h9ed11e1_13.conda",
                "41054e22c845e1e9380db9cad7645c5dca7b447a39baa22452b257b8f92d01f2",
            ),
            Archive(
                "cudnn-7.6.5.32-ha8d7eb6_1.tar.bz2",
                "aec503490ed154b7f25864e1067e79c95ec64257c2a6b8b3d982c3a2d26c7d83",
            ),
        ),
        (_PTXAS,),
    ),
    (2, 1): Toolkit(
        (
            Archive(
                "cudatoolkit-10.1.243-h6d9799a_13.conda",
                "9afdecceff9a949388169c20452552f09b3c8f8d9a599d4a44cd99fe789ef4fe",
            ),
            Archive(
                "cudnn-7.6.5.32-hc0a50b0_1.tar.bz2",
                "fc1e51652765dafecc87f43384b170bcb48963000cdbf3111096f79e5e181643",
            ),
        ),
        (_PTXAS,),
    ),
    # CUDA 11.1 and later lack the libcusolver.so.10 that 2.4 asks for.
    (2, 4): Toolkit(
        (
            Archive(
                "cudatoolkit-11.0.3-h7761cd4_13.conda",
                "577db439cc4b6cacae1fdb4df56d2f7b0a35afe457647b0ed3c2d6c9815755b7",
            ),
            Archive(
                "cudnn-8.0.5.39-ha5ca753_1.tar.bz2",
                "15a7280f15fb5ae0b2330f3c905974dd24298b318de17c0a9e3e53887a0e797a",
            ),
        ),
        (_PTXAS,),
    ),
    (2, 5): Toolkit(
        (
            Archive(
                "cudatoolkit-11.2.2-hc23eb0c_13.conda",
                "c1f87f8b7c05abc56902ebe165fb8d6ca2302b866347097eba04e8728a91bd3f",
            ),
            Archive(
                "cudnn-8.1.0.77-h90431f1_0.tar.bz2",
                "c94d2ab3521bb22a57f55c19590fbd703b25fc20d0e1be866137de5c3e785d83",
            ),
        ),
        (_PTXAS,),
    ),
    # conda-forge has no cuDNN 8.6, and its wheel would bring a second cuBLAS.
    (2, 12): Toolkit(
        (
            Archive(
                "cudatoolkit-11.8.0-h4ba93d1_13.conda",
                "1797bacaf5350f272413c7f50787c01aef0e8eb955df0f0db144b10be2819752",
            ),
        ),
        (_PTXAS, "nvidia-cudnn-cu11==8.6.0.163"),
        excluded=("nvidia-cublas-cu11",),
    ),
    # TensorRT is optional, and the extras of 2.14 and 2.15.0 pin one that cannot be installed.
    (2, 14): Toolkit(
        extra="[and-cuda]", excluded=("tensorrt", "tensorrt-bindings", "tensorrt-libs")
    ),
}
_OLDEST_CARD_FROM: dict[Number, Number] = {(2, 0): (3, 5), (2, 15): (5, 0), (2, 17): (6, 0)}
# CUDA 10 predates capability 8.0, and 12.0 rejects even 2.20's kernels (tensorflow#99592).
_TOO_NEW_CARD_BEFORE: dict[Number, Number] = {(2, 4): (8, 0), (2, 21): (12, 0)}
# The oldest driver of CUDA 11, which the ptxas above needs, and of CUDA 12.
_OLDEST_DRIVER_FROM: dict[Number, Number] = {(2, 0): (450, 80), (2, 15): (525, 60)}


def toolkit(release: Release) -> Toolkit:
    return _TOOLKIT_FROM[_since(_TOOLKIT_FROM, release)]


def cannot_use(release: Release, capability: Number, driver: str) -> str:
    """Why the release is known not to work on such a card and driver, or nothing."""
    oldest = _OLDEST_CARD_FROM[_since(_OLDEST_CARD_FROM, release)]
    too_new = [card for minor, card in _TOO_NEW_CARD_BEFORE.items() if release.minor < minor]
    if capability < oldest or any(capability >= card for card in too_new):
        return f"this release does not run on a GPU of compute capability {dotted(capability)}"
    needed = _OLDEST_DRIVER_FROM[_since(_OLDEST_DRIVER_FROM, release)]
    if number_of(driver) < needed:
        return f"this release needs NVIDIA's driver {dotted(needed)} or later"
    return ""


def _since(minors: Iterable[Number], release: Release) -> Number:
    return max(minor for minor in minors if minor <= release.minor)
