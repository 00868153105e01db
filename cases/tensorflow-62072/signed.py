import tensorflow as tf

falling = tf.constant([5, 3], tf.int32)
assert not tf.math.is_non_decreasing(falling), "[5, 3] counts as non-decreasing"
