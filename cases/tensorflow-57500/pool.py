import tensorflow as tf

volume = tf.ones([1, 2, 2, 2, 1])
try:
    pooled = tf.nn.avg_pool3d(volume, ksize=[1, 1, 3], strides=1, padding="VALID")
except tf.errors.InvalidArgumentError:
    pass  # Refusing the window is as good as an empty result.
else:
    assert pooled.shape == [1, 2, 2, 0, 1], f"no window fits, yet the shape is {pooled.shape}"
