import numpy as np
import tensorflow as tf


class Measured(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = tf.keras.layers.Dense(1)

    def call(self, inputs):
        outputs = self.dense(inputs)
        self.add_metric([0.0], name="constant")
        return outputs


with tf.distribute.MirroredStrategy().scope():
    model = Measured()
    model.compile("sgd", "mse")

model.fit(np.ones((4, 2), "float32"), np.ones((4, 1), "float32"), verbose=0)
# Keras 3 writes a SavedModel with export().
is_keras_3 = hasattr(tf.keras, "ops")
(model.export if is_keras_3 else model.save)("model")
