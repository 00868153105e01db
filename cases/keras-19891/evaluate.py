import numpy as np
import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile("sgd", "mse")

targets = np.array([[1.0], [2.0], [3.0], [4.0]], "float32")
loss = model.evaluate(np.ones_like(targets), targets, batch_size=4, verbose=0)
right = np.mean(targets**2)
assert np.isclose(loss, right), f"evaluate gives a loss of {loss}, not {right}"
