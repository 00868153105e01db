import numpy as np
import tensorflow as tf


def mean_error(targets, outputs):
    return tf.reduce_mean(tf.abs(targets - outputs))


with tf.distribute.MirroredStrategy().scope():
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", mean_error)

examples = tf.data.Dataset.from_tensor_slices((tf.ones((5, 1)), tf.ones((5, 1))))
loss = model.evaluate(examples.batch(4, drop_remainder=True), verbose=0)
assert np.isfinite(loss), f"the loss is {loss}"
