import numpy as np
import tensorflow as tf

strategy = tf.distribute.experimental.MultiWorkerMirroredStrategy()
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")

# This runs the same step as fit(), which in later Keras 3 fails earlier and in another way.
model.train_on_batch(np.ones((4, 2), "float32"), np.ones((4, 1), "float32"))
