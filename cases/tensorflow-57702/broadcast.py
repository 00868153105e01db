import contextlib

import tensorflow as tf

broadcast = tf.function(lambda x: tf.broadcast_to(x, [-1, 1]), jit_compile=True)
with contextlib.suppress(tf.errors.InvalidArgumentError, ValueError):
    broadcast(tf.zeros([1, 1], tf.int32))
