import numpy as np
import tensorflow as tf

x = np.array([[1, 3, 8], [2, 4, 9]], "float32")
medians = tf.function(lambda: tf.keras.ops.quantile(x, [0.5], axis=1))()
assert np.allclose(medians, np.quantile(x, [0.5], axis=1)), f"the medians are {medians}"
