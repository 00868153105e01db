import numpy as np
import tensorflow as tf

x = tf.keras.Input((1,))
model = tf.keras.Model(x, [tf.keras.layers.Dense(1, name="price")(x)])
model.compile("sgd", {"price": "mse"})
model.train_on_batch(np.ones((1, 1)), {"price": np.ones((1, 1))})
