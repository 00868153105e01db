"""The harness's own scripts. The host sends this text with a call of one function at its end."""

import ctypes
import glob
import importlib
import mmap
import os
import re
import subprocess
from typing import Any

# TensorFlow has one such function for each library that it may load.
_LOADER = re.compile(rb"9DsoLoader\d\dGet(Cu\w+|Nccl|Nv\w+)DsoHandleEv(?=\0)")
# The driver's own, and what only TensorRT and an experimental flag of XLA's ask for.
_NOT_IN_AN_ENVIRONMENT = ("CudaDriver", "Nvml", "NvInfer", "NvInferPlugin", "Nvshmem")
_ALWAYS_ASKED_FOR = {"CudaRuntime", "Cublas", "Cudnn", "Cufft", "Cusolver", "Cusparse"}


def prove_gpu() -> None:
    tf = importlib.import_module("tensorflow")
    wanted = len(os.environ["CUDA_VISIBLE_DEVICES"].split(","))
    found = [device.name for device in tf.config.experimental.list_logical_devices("GPU")]
    assert len(found) == wanted, f"TensorFlow sees {len(found)} of {wanted} GPUs"
    for name in found:
        exercise(tf, name, "GPU")


def prove_tpu() -> None:
    tf = importlib.import_module("tensorflow")
    resolver = tf.distribute.cluster_resolver.TPUClusterResolver(tpu="local")
    tf.tpu.experimental.initialize_tpu_system(resolver)
    strategy = tf.distribute.TPUStrategy(resolver)
    product = tf.function(lambda: tf.matmul(tf.ones([4, 4]), tf.ones([4, 4])))
    for result in strategy.experimental_local_results(strategy.run(product)):
        _require(result, "a product", "TPU", 4)


def exercise(tf: Any, device: str, kind: str) -> None:
    """One operation of each library, so that a broken one is not taken for a cell's failure."""
    tf.config.set_soft_device_placement(False)
    with tf.device(device):
        square, image = tf.ones([4, 4]), tf.ones([1, 2, 2, 1])
        kernel = tf.ones([2, 2, 1, 1])
        _require(square + square, "a sum", kind, 2)
        _require(tf.matmul(square, square), "a product", kind, 4)
        with tf.GradientTape() as tape:
            tape.watch(kernel)
            convolved = tf.nn.conv2d(image, kernel, 1, "VALID")
        _require(convolved, "a convolution", kind, 4)
        _require(tape.gradient(convolved, kernel), "a gradient", kind, 1)
        _require(tf.linalg.cholesky(4 * tf.ones([1, 1])), "a factorisation", kind, 2)
        _require(tf.signal.fft(tf.complex(square, 0 * square)), "a transform", kind, 4)
        # From here on every optimizer needs XLA, with ptxas and libdevice.
        if tuple(map(int, tf.__version__.split(".")[:2])) >= (2, 11):
            compiled = tf.function(lambda x: tf.exp(x - 1), jit_compile=True)
            _require(compiled(square), "a compiled function", kind, 1)


def _require(result: Any, title: str, kind: str, first: float) -> None:
    assert f"device:{kind}:" in result.backing_device, f"{title} ran on {result.backing_device}"
    found = result.numpy().flat[0]
    assert abs(found - first) < 0.01, f"{title} gave {found}, not {first}"


def load_cuda_libraries() -> None:
    """Without a driver TensorFlow never gets as far as loading them, so its loaders are called."""
    tf = importlib.import_module("tensorflow")
    framework = os.path.join(tf.sysconfig.get_lib(), "libtensorflow_framework.so.2")
    loaders = _loaders(framework)
    missing = _ALWAYS_ASKED_FOR - loaders.keys()
    assert not missing, f"TensorFlow has no loader for {', '.join(sorted(missing))}"
    paths = {
        name: _loaded_by(loader)
        for name, loader in sorted(loaders.items())
        if name not in _NOT_IN_AN_ENVIRONMENT
    }
    # cuDNN loads these by name at its first operation.
    for part in glob.glob(os.path.join(os.path.dirname(paths["Cudnn"]), "libcudnn_*.so.?")):
        try:
            ctypes.CDLL(os.path.basename(part))
        except OSError as error:
            assert str(error).startswith("libcuda.so"), str(error)
    subprocess.run(["ptxas", "--version"], check=True, stdout=subprocess.DEVNULL)
    data_folder = os.environ["XLA_FLAGS"].partition("=")[2].strip("'")
    assert os.path.exists(f"{data_folder}/nvvm/libdevice/libdevice.10.bc"), "libdevice is missing"
    own = tuple(os.environ["LD_LIBRARY_PATH"].split(os.pathsep))
    failed = [name for name, path in paths.items() if not os.path.realpath(path).startswith(own)]
    assert not failed, f"TensorFlow does not find {', '.join(failed)} in its environment"
    print(*map(os.path.basename, paths.values()))


def _loaders(path: str) -> Any:
    """By library. Their C++ namespace has changed over the releases."""
    library = ctypes.CDLL(path)
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        symbols = {
            data[data.rfind(b"\0", 0, match.start()) + 1 : match.end()].decode(): match[1].decode()
            for match in _LOADER.finditer(data)
        }
    return {name: library[symbol] for symbol, name in symbols.items() if hasattr(library, symbol)}


def _loaded_by(loader: Any) -> str:
    """It fills in a StatusOr, whose layout varies. On success one of its words is a handle."""
    result = (ctypes.c_size_t * 16)()
    loader(result)
    # A handle is the address of an entry in glibc's list, which starts with the program's own.
    handle = ctypes.CDLL(None)._handle
    while handle:
        _, name, _, following = (ctypes.c_size_t * 4).from_address(handle)
        if handle in result:
            return os.fsdecode(ctypes.string_at(name))
        handle = following
    return ""
