"""Setting up a cell's GPUs or TPU, and noticing when TensorFlow would go on without them."""

from __future__ import annotations

import atexit
import json
import os
import shutil
import tempfile
from typing import Any, Callable

Tell = Callable[..., None]
Refuse = Callable[[str, str], None]


def take_own_gpus(job: dict[str, Any]) -> None:
    """Before the script starts: of the cell's cards, a process sees only its own."""
    rank = 0
    if job["workers"] and not job["split"]:
        task = json.loads(os.environ["TF_CONFIG"])["task"]
        tasks = [(role, index) for role, count in job["workers"].items() for index in range(count)]
        rank = tasks.index((task["type"], task["index"]))
    cards = os.environ["CUDA_VISIBLE_DEVICES"].split(",")
    os.environ["CUDA_VISIBLE_DEVICES"] = ",".join(cards[rank * job["devices"] :][: job["devices"]])


def copy_kernels(job: dict[str, Any]) -> None:
    """The driver writes to its cache, and what one cell writes must not reach another."""
    if job["kernels"]:
        copy = os.path.join(tempfile.mkdtemp(dir=job["scratch"]), "kernels")
        os.environ["CUDA_CACHE_PATH"] = shutil.copytree(job["kernels"], copy)


def watch_gpus(context: Any, job: dict[str, Any], given: str, refuse: Refuse) -> None:
    """Every runtime and session takes its GPU options from this one method.

    Splitting here, not through `tf.config`, leaves the script's own calls of that working.
    """
    compute = context.Context._compute_gpu_options

    def compute_and_split(self: Any) -> Any:
        options = compute(self)
        if not options.visible_device_list:
            found = self.list_physical_devices("GPU")
            if found or os.environ.get("CUDA_VISIBLE_DEVICES") != given:
                refuse("skipped", "the script hides the GPU")
            refuse("error", "TensorFlow sees no GPU, and would fall back to the CPU")
        if job["split"] and not options.experimental.virtual_devices:
            options.experimental.virtual_devices.add(
                memory_limit_mb=[job["split"]] * job["devices"]
            )
        return options

    context.Context._compute_gpu_options = compute_and_split


def watch_sessions(session: Any, refuse: Refuse) -> None:
    """A v1 session takes its devices from its own configuration."""
    initialise = session.__init__

    def initialise_with_gpu(
        self: Any, target: Any = "", graph: Any = None, config: Any = None
    ) -> None:
        if getattr(config, "device_count", {}).get("GPU") == 0:
            refuse("skipped", "the script hides the GPU")
        initialise(self, target, graph, config)

    session.__init__ = initialise_with_gpu


def use_local_tpu(resolver: Any, tell: Tell) -> None:
    """With any other argument, or none, the resolver asks the cloud's metadata address."""
    initialise = resolver.__init__

    def report_unused() -> None:
        tell("skipped", reason="the script did not use the TPU")

    def initialise_locally(self: Any, *_: Any, **__: Any) -> None:
        atexit.unregister(report_unused)
        initialise(self, tpu="local")

    resolver.__init__ = initialise_locally
    atexit.register(report_unused)
