"""Stand-ins for NVIDIA's driver, the PCI bus, and a TensorFlow that uses them."""

from types import SimpleNamespace

import pynvml

GIB = 1 << 30

# Every function gives a tensor that equals any number, and lies where the stand-in is told.
TENSORFLOW = """
import os, types
from tensorflow.python.distribute import cross_device_ops
from tensorflow.python.eager import context
__version__ = {version!r}
IMPORTED_IN = os.getpid()

class Anything:
    backing_device = "/device:{runs_on}:0"
    def __getattr__(self, name): return self
    def __call__(self, *arguments, **options): return self
    __add__ = __rmul__ = __getitem__ = __enter__ = __call__
    def __exit__(self, *_): pass
    def __sub__(self, other): return 0
    def __iter__(self): return iter([self])

def __getattr__(name):
    if name.startswith("__"):
        raise AttributeError(name)
    return Anything()

def start():
    if cache := os.environ.get("CUDA_CACHE_PATH"):
        with open(cache + "/index", "a") as index:
            index.write("written ")
    return context.Context()._compute_gpu_options()

def logical_gpus(kind):
    return [Anything() for _ in start().visible_device_list.split(",")]

class TPUClusterResolver:
    def __init__(self, tpu=None, zone=None):
        self.asked = tpu, zone

config, distribute = Anything(), Anything()
config.list_logical_devices = logical_gpus
distribute.TPUClusterResolver = TPUClusterResolver
"""
CONTEXT = """
import os, types

class VirtualDevices(list):
    def add(self, memory_limit_mb): self.append(memory_limit_mb)

class Context:
    def list_physical_devices(self, kind):
        cards = os.environ["CUDA_VISIBLE_DEVICES"].split(",")
        return [card for card in cards if card.startswith("GPU-") and {sees_gpus}]

    def _compute_gpu_options(self):
        return types.SimpleNamespace(
            visible_device_list=",".join(self.list_physical_devices("GPU")),
            experimental=types.SimpleNamespace(virtual_devices=VirtualDevices()),
        )

context = Context
"""


def publish_tensorflow(index, name, version, runs_on, sees_gpus=True):
    files = {
        "tensorflow/__init__.py": TENSORFLOW.format(version=version, runs_on=runs_on),
        "tensorflow/python/eager/context.py": CONTEXT.format(sees_gpus=sees_gpus),
        "tensorflow/python/client/session.py": "class BaseSession: pass",
        "tensorflow/python/distribute/cross_device_ops.py": (
            "class NcclAllReduce:\n    def reduce_implementation(self): pass\n"
        ),
    }
    index.add(name, version, files)


def card(number, **differences):
    usual = {"model": "Fake T4", "capability": (7, 5), "free": 15 * GIB, "slices": []}
    return {"id": f"GPU-{number}abc", "minor": number, **usual, **differences}


def plug_in_gpus(cards, replace=setattr):
    """Only the calls into the driver are replaced: the errors are the real library's."""

    def fact(name):
        def read(handle):
            if handle[name] is None:
                raise pynvml.NVMLError(pynvml.NVML_ERROR_NOT_SUPPORTED)
            return handle[name]

        return read

    def by_index(handles, number, otherwise):
        if not handles[number]:
            raise pynvml.NVMLError(otherwise)
        return handles[number]

    calls = {
        "Init": lambda: None,
        "Shutdown": lambda: None,
        "SystemGetDriverVersion": lambda: "550.54.15",
        "DeviceGetCount": lambda: len(cards),
        "DeviceGetHandleByIndex": lambda n: by_index(cards, n, pynvml.NVML_ERROR_NO_PERMISSION),
        "DeviceGetHandleByUUID": lambda uuid: next(each for each in cards if each["id"] == uuid),
        "DeviceGetUUID": fact("id"),
        "DeviceGetName": fact("model"),
        "DeviceGetMinorNumber": fact("minor"),
        "DeviceGetCudaComputeCapability": fact("capability"),
        "DeviceGetMemoryInfo": lambda each: SimpleNamespace(total=16 * GIB, free=each["free"]),
        "DeviceGetMigMode": lambda each: [bool(each["slices"])] * 2,
        "DeviceGetMaxMigDeviceCount": lambda each: len(each["slices"]),
        "DeviceGetMigDeviceHandleByIndex": lambda each, n: by_index(
            each["slices"], n, pynvml.NVML_ERROR_NOT_FOUND
        ),
    }
    for name, call in calls.items():
        assert hasattr(pynvml, f"nvml{name}")
        replace(pynvml, f"nvml{name}", call)


def plug_in_pci(bus, *devices):
    """Each is a vendor, a device and a subsystem id."""
    for number, ids in enumerate(devices):
        slot = bus / f"0000:00:{number:02}.0"
        slot.mkdir(parents=True)
        for name, value in zip(("vendor", "device", "subsystem_device"), ids, strict=True):
            (slot / name).write_text(f"{value:#06x}\n")
        (slot / "driver").symlink_to(bus / "vfio-pci")
    (bus / "vfio-pci").mkdir(parents=True)
