import tensorflow as tf


class Affine(tf.keras.layers.Layer):
    def build(self, input_shape):
        self.scale = self.add_weight(shape=(1,), initializer="ones")
        self.shift = self.add_weight(shape=(1,), initializer="zeros")

    def call(self, x):
        return self.scale * x + self.shift


tf.keras.Sequential([tf.keras.Input((1,)), Affine()]).save("model.h5")
