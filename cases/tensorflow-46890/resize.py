import contextlib

import tensorflow as tf

with contextlib.suppress(tf.errors.InvalidArgumentError, tf.errors.InternalError):
    tf.image.resize(tf.ones([5, 5, 5]), size=[2_000_000_000, 1_200_000_000])
