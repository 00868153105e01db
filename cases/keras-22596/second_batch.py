import numpy as np
import tensorflow as tf

dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
model.compile("sgd", "mse")
ones = np.ones((1, 1))
model.test_on_batch(ones, ones)
loss = float(model.test_on_batch(ones, 3 * ones))
assert loss == 9, f"the second batch's loss is {loss}, not 3 ** 2"
