import numpy as np
import tensorflow as tf

x = tf.keras.Input((1,))
model = tf.keras.Model(x, {"a": tf.keras.layers.Dense(1)(x), "b": tf.keras.layers.Dense(1)(x)})
model.compile("sgd", {"a": "mse", "b": "mse"}, metrics={"a": ["mae"], "b": ["mae"]})
ones = np.ones((1, 1))
model.train_on_batch(ones, {"a": ones, "b": ones})
