import numpy as np
import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    model = tf.keras.Sequential([tf.keras.layers.Embedding(4, 1), tf.keras.layers.Flatten()])
    model.compile("adagrad", "mse")

model.fit(np.arange(8).reshape(8, 1) % 4, np.ones((8, 1), "float32"), batch_size=4, verbose=0)
