"""What happens right after `import tensorflow`: the release is checked and devices are set up."""

from __future__ import annotations

import contextlib
import gc
import importlib
import importlib.machinery
import os
import sys
from typing import Any, Callable, Iterator

from . import accelerators, usage

# Logical devices cannot stand in for these.
_NEED_HARDWARE = (
    ("cross_device_ops", "NcclAllReduce", "reduce_implementation", "GPUs"),
    ("cross_device_ops", "NcclAllReduce", "batch_reduce_implementation", "GPUs"),
    ("cluster_resolver.tpu.tpu_cluster_resolver", "TPUClusterResolver", "__init__", "a TPU"),
    ("cluster_resolver.tpu_cluster_resolver", "TPUClusterResolver", "__init__", "a TPU"),
    ("tpu_strategy", "TPUExtended", "__init__", "a TPU"),
)


class Refusal(BaseException):
    """Stops a script that must not go on. The supervisor has been told why."""


class TensorFlowSetup:
    """An import hook, so that a script which prepares something before its import still can."""

    def __init__(self, job: dict[str, Any], tell: Callable[..., None]) -> None:
        self._job = job
        self._tell = tell

    def install(self) -> None:
        if self._job["device"] == "gpu":
            accelerators.take_own_gpus(self._job)
        self._gpus = os.environ.get("CUDA_VISIBLE_DEVICES", "")
        if self._job["warm"]:
            self._configure()
        else:
            sys.meta_path.insert(0, self)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        spec = importlib.machinery.PathFinder.find_spec(name) if name == "tensorflow" else None
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_configure(module: Any) -> None:
            self._tell("importing")
            # The script's clock stands still now.
            try:
                accelerators.copy_kernels(self._job)
            except OSError as error:
                self._refuse("error", f"the compiled kernels could not be copied: {error.strerror}")
            try:
                with _without_collector(self._job["spare_collector"]):
                    execute(module)
            except BaseException:
                self._tell("import-failed")
                raise
            if self in sys.meta_path:
                sys.meta_path.remove(self)
            self._configure()

        spec.loader.exec_module = execute_and_configure  # type: ignore[method-assign]
        return spec

    def _configure(self) -> None:
        self._tell("imported", resident=usage.resident_bytes([os.getpid()]))
        tf = sys.modules["tensorflow"]
        found, wanted = getattr(tf, "__version__", "no release"), self._job["tensorflow"]
        if found.replace("-dev", ".dev") != wanted:
            self._tell("import-failed")
            self._refuse("error", f"TensorFlow {wanted} was asked for, but {found} was imported")
        try:
            self._set_up_devices(tf)
        except Exception as error:
            self._refuse("error", f"the devices could not be set up: {error!r}")

    def _set_up_devices(self, tf: Any) -> None:
        if self._job["devices"] > 1:
            # Unlike set_logical_device_configuration, this leaves the script's own call working.
            config = tf.compat.v1.ConfigProto(device_count={"CPU": self._job["devices"]})
            _internal("eager.context").context()._config = config
        device = self._job["device"]
        if device == "gpu":
            accelerators.watch_gpus(_internal("eager.context"), self._job, self._gpus, self._refuse)
            accelerators.watch_sessions(_internal("client.session").BaseSession, self._refuse)
        elif self._job["names_gpus"]:
            _read_gpu_as_cpu()
        if device == "tpu":
            accelerators.use_local_tpu(
                tf.distribute.cluster_resolver.TPUClusterResolver, self._tell
            )
        present = {"GPUs": device == "gpu" and not self._job["split"], "a TPU": device == "tpu"}
        for module, owner, method, hardware in _NEED_HARDWARE:
            found = getattr(sys.modules.get(f"tensorflow.python.distribute.{module}"), owner, None)
            if found is not None and not present[hardware]:
                setattr(found, method, self._skipping(owner, hardware))

    def _skipping(self, owner: str, hardware: str) -> Callable[..., None]:
        name = owner.replace("Extended", "Strategy")
        reason = f"{name} needs {hardware} and cannot be simulated"
        return lambda *_, **__: self._refuse("skipped", reason)

    def _refuse(self, verdict: str, reason: str) -> None:
        self._tell(verdict, reason=reason)
        raise Refusal(reason)


@contextlib.contextmanager
def _without_collector(wanted: bool) -> Iterator[None]:
    """The import makes a million objects that stay, and the collector would keep walking them."""
    if not (wanted and gc.isenabled()):
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _internal(name: str) -> Any:
    return importlib.import_module(f"tensorflow.python.{name}")


def _read_gpu_as_cpu() -> None:
    """Every device name, however it was put together, passes through this parser."""
    module = _internal("framework.device_spec")
    parse = module.DeviceSpecV2._string_to_components

    def parse_as_cpu(spec: Any = None) -> tuple[Any, ...]:
        job, replica, task, kind, index = parse(spec)
        return job, replica, task, "CPU" if kind == "GPU" else kind, index

    module.DeviceSpecV2._string_to_components = staticmethod(parse_as_cpu)
