import tensorflow as tf

layers = tf.keras.layers
if not hasattr(layers, "RandomFlip"):
    layers = layers.experimental.preprocessing

model = tf.keras.Sequential([tf.keras.Input((2, 2, 1)), layers.RandomFlip("horizontal")])
model.save("model")
