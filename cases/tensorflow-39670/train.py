import traceback

import numpy as np
import tensorflow as tf

tf.compat.v1.disable_eager_execution()
with tf.distribute.MirroredStrategy().scope():
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")

try:
    model.train_on_batch(np.ones((4, 1)), np.ones((4, 1)))
except AssertionError as error:
    # The assertion has no message, so its line has to tell it apart.
    raise AssertionError(traceback.extract_tb(error.__traceback__)[-1].line) from error
