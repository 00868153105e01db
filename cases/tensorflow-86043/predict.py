import tensorflow as tf


def image(size):
    return tf.RaggedTensor.from_tensor(tf.ones((size, size, 1)))


model = tf.keras.Sequential([tf.keras.layers.Resizing(2, 2), tf.keras.layers.GlobalMaxPool2D()])
model.compile(loss="mse")
model.predict(tf.data.Dataset.range(1, 5).map(image).batch(2), verbose=0)
