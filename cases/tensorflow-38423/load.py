import numpy as np
import tensorflow as tf

model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
model.compile("adam", tf.keras.losses.MeanSquaredError())
model.train_on_batch(np.ones((2, 1)), np.ones((2, 1)))
model.save("model.h5")

with tf.distribute.OneDeviceStrategy("CPU:0").scope():
    tf.keras.models.load_model("model.h5")
