import numpy as np
import tensorflow as tf


def loss(labels, predictions):
    return tf.keras.losses.sparse_categorical_crossentropy(labels, predictions, ignore_class=-1)


model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(3, "softmax")])
model.compile("sgd", loss)
value = model.test_on_batch(np.ones((2, 1)), np.array([-1, -1]))
assert value == 0, f"the loss is {value} with every label ignored"
