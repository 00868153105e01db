import numpy as np
import tensorflow as tf

x = np.arange(6.0).reshape(2, 3)
rolled = tf.keras.ops.roll(tf.constant(x), 1, axis=[0, 1])
assert np.array_equal(rolled, np.roll(x, 1, axis=(0, 1))), f"the rolled array is {rolled}"
