import numpy as np
import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile(tf.keras.optimizers.SGD(0.0), "mse")

# The loss is 1 at every step. A total that doubles at each step overflows after 128.
batches = tf.data.Dataset.from_tensors((tf.ones((4, 1)), tf.ones((4, 1)))).repeat(140)
loss = model.fit(batches, verbose=0).history["loss"][0]
assert np.isfinite(loss), f"the logged loss is {loss}"
