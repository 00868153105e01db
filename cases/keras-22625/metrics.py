import numpy as np
import tensorflow as tf

x = tf.keras.Input((1,))
# The outputs are not in alphabetical order.
outputs = [tf.keras.layers.Dense(2, name="size")(x), tf.keras.layers.Dense(3, name="color")(x)]
model = tf.keras.Model(x, outputs)
model.compile("sgd", {"size": "mse", "color": "mse"}, metrics={"size": ["mae"], "color": ["mae"]})
labels = {"size": np.ones((1, 2)), "color": np.ones((1, 3))}
model.evaluate(np.ones((1, 1)), labels, verbose=0)
