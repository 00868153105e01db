import numpy as np
import tensorflow as tf

layer = tf.keras.layers.BatchNormalization()
y = layer(tf.ones([1, 2, 3, 1]), mask=tf.ones([1, 2, 1], tf.bool), training=True)
assert np.allclose(y, 0, atol=1e-4), f"constant input normalizes to {np.mean(y):.2f}, not 0"
