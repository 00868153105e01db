import numpy as np
import tensorflow as tf

x = tf.keras.Input((1,))
small = tf.keras.layers.Dense(1, kernel_initializer="zeros", name="small")(x)
big = tf.keras.layers.Dense(1, kernel_initializer="zeros", name="big")(x)
model = tf.keras.Model(x, [small, big])
model.compile("sgd", {"small": "mse", "big": "mae"})
ones = np.ones((1, 1))
loss = model.evaluate(ones, [2 * ones, 3 * ones], verbose=0, return_dict=True)["loss"]
assert loss == 7, f"the loss is {float(loss)}, not 2 ** 2 + 3"
