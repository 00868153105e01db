import tensorflow as tf
import tensorflow_probability as tfp


class Gaussian(tf.keras.Model):
    def __init__(self):
        super().__init__()
        self.loc = self.add_weight(name="loc", shape=(), initializer="zeros")
        self.scale = tfp.util.TransformedVariable(1.0, tfp.bijectors.Softplus())


count = len(Gaussian().trainable_weights)
assert count == 2, f"{count} of 2 variables are trainable"
