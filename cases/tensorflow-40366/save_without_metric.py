import numpy as np
import tensorflow as tf


class Plain(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = tf.keras.layers.Dense(1)

    def call(self, inputs):
        return self.dense(inputs)


with tf.distribute.MirroredStrategy().scope():
    model = Plain()
    model.compile("sgd", "mse")

model.fit(np.ones((4, 2), "float32"), np.ones((4, 1), "float32"), verbose=0)
# Keras 3 writes a SavedModel with export().
is_keras_3 = hasattr(tf.keras, "ops")
(model.export if is_keras_3 else model.save)("model")
