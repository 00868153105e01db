import tensorflow as tf

layers = tf.keras.layers
if not hasattr(layers, "RandomCrop"):
    layers = layers.experimental.preprocessing

shape = tuple(layers.RandomCrop(2, 2)(tf.ones([1, 4, 4, 1]), training=False).shape)
assert shape == (1, 2, 2, 1), f"a 2 x 2 crop has the shape {shape}"
