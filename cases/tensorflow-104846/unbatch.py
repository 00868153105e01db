import contextlib

import tensorflow as tf

with contextlib.suppress(tf.errors.InvalidArgumentError):
    tf.raw_ops.Unbatch(batched_tensor=[1], batch_index=[0], id=0, timeout_micros=0)
