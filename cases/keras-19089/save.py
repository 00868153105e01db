import os

import numpy as np
import tensorflow as tf

path = os.environ["MODEL"]
inputs = tf.keras.Input((4, 4, 1))
model = tf.keras.Model(inputs, tf.keras.layers.Conv2D(2, 3)(inputs))
np.save("expected.npy", model(tf.ones([1, 4, 4, 1])))

is_keras_3 = hasattr(tf.keras, "ops")
(model.export if is_keras_3 and path == "saved_model" else model.save)(path)
