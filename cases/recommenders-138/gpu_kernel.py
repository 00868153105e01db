import tensorflow as tf
from tensorflow.python.framework import kernels


def devices_of(op):
    return {kernel.device_type for kernel in kernels.get_registered_kernels_for_op(op).kernel}


if not tf.test.is_built_with_cuda() or "GPU" not in devices_of("ResourceApplyAdagradV2"):
    raise RuntimeError("this build has no GPU kernels at all")

op = "ResourceSparseApplyAdagradV2"
assert "GPU" in devices_of(op), f"{op} has no GPU kernel, only {sorted(devices_of(op))}"
