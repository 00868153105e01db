"""What a guest needs in order to reach its chips, and no more."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from tfrepro.devices import Chip
from tfrepro.envs.environments import Environment
from tfrepro.errors import HarnessError
from tfrepro.execute.sandbox import Access

DEV = Path("/dev")
LOADER_CACHE = Path("/etc/ld.so.cache")
KERNEL_CACHE_BYTES = 4 << 30
"""The most that NVIDIA's driver accepts."""

_SHARED_GPU_FILES = ("nvidiactl", "nvidia-uvm", "nvidia-uvm-tools", "dxg")
_DRIVER_LIBRARIES = ("libcuda.so*", "libnvidia-*.so*")
# The models that TensorFlow supports: the name in an accelerator type, and a chip's count there.
TPU_TYPES = {
    "TPU v2": ("v2", 2),
    "TPU v3": ("v3", 2),
    "TPU v4": ("v4", 2),
    "TPU v5p": ("v5p", 2),
    "TPU v5e": ("v5litepod", 1),
    "TPU v6e": ("v6e", 1),
}
_TPU_LAYOUTS = {4: "2,2,1", 8: "2,4,1"}


def gpu_access(environment: Environment, chips: Sequence[Chip]) -> Access:
    if any(chip.minor is not None for chip in chips) and not (DEV / "nvidia-uvm").exists():
        # CUDA would create it through a setuid program, which cannot work in a sandbox.
        raise HarnessError("nvidia-uvm is not loaded. Run `nvidia-modprobe -u -c 0` after a boot.")
    wheels = environment.site_packages / "nvidia"
    # Several releases do not find their own wheels' libraries.
    folders = [*(e.path / "lib" for e in environment.libraries), *sorted(wheels.glob("*/lib"))]
    driver = _driver_libraries(os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    folders += dict.fromkeys(path.parent for path in driver)
    # The sandbox has the loader's cache, but not every folder that it points to.
    driver += _driver_libraries(_cached_driver_folders())
    variables = {
        "LD_LIBRARY_PATH": os.pathsep.join(map(str, folders)),
        "CUDA_VISIBLE_DEVICES": ",".join(chip.id for chip in chips) or "-1",
        "CUDA_CACHE_MAXSIZE": str(KERNEL_CACHE_BYTES),
        "TF_FORCE_GPU_ALLOW_GROWTH": "true",
    }
    compilers = [path.parent.parent for path in wheels.glob("*/nvvm/libdevice")]
    for folder in compilers:
        variables["XLA_FLAGS"] = f"--xla_gpu_cuda_data_dir='{folder}'"
    names = [*_SHARED_GPU_FILES, *(f"nvidia{chip.minor}" for chip in chips)]
    if any(chip.id.startswith("MIG-") for chip in chips):
        names.append("nvidia-caps")
    return Access(
        devices=tuple(DEV / name for name in names if chips and (DEV / name).exists()),
        visible=(Path("/sys"), *dict.fromkeys(driver)),
        programs=tuple(folder / "bin" for folder in compilers),
        variables=variables,
        names_threads=True,
    )


def tpu_access(environment: Environment, chips: Sequence[Chip]) -> Access:
    library = str(environment.site_packages / "libtpu" / "libtpu.so")
    kind, per_chip = TPU_TYPES[chips[0].model]
    variables = {
        "NEXT_PLUGGABLE_DEVICE_USE_C_API": "true",
        "TF_PLUGGABLE_DEVICE_LIBRARY_PATH": library,
        "TPU_LIBRARY_PATH": library,
        # What libtpu would otherwise ask the cloud's metadata address.
        "TPU_SKIP_MDS_QUERY": "true",
        "TPU_ACCELERATOR_TYPE": f"{kind}-{per_chip * len(chips)}",
        "TPU_CHIPS_PER_HOST_BOUNDS": _TPU_LAYOUTS.get(len(chips), f"1,{len(chips)},1"),
        "TPU_HOST_BOUNDS": "1,1,1",
        "TPU_WORKER_ID": "0",
        "TPU_WORKER_HOSTNAMES": "localhost",
    }
    devices = (*sorted(DEV.glob("accel[0-9]*")), *sorted(DEV.glob("vfio/*")))
    return Access(devices=devices, visible=(Path("/sys"),), variables=variables)


def _cached_driver_folders() -> list[str]:
    """Where ldconfig found the driver. Each format of its cache holds paths as C strings."""
    try:
        cache = LOADER_CACHE.read_bytes()
    except OSError:
        return []
    return list(map(os.fsdecode, re.findall(rb"\0(/[^\0]*)/libcuda\.so\.1(?=\0)", cache)))


def _driver_libraries(named: Iterable[str]) -> list[Path]:
    """The driver's files in these folders, without whatever else lies there."""
    folders = (f for f in map(Path, named) if f.is_absolute() and (f / "libcuda.so.1").exists())
    found = (path for f in folders for name in _DRIVER_LIBRARIES for path in sorted(f.glob(name)))
    return [path for path in found if path.exists()]
