import numpy as np
import tensorflow as tf

stop = tf.keras.callbacks.EarlyStopping("loss", patience=1)
for target in (1.0, 100.0):
    dense = tf.keras.layers.Dense(1, kernel_initializer="zeros")
    model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
    model.compile("sgd", "mse", run_eagerly=True)
    x = np.ones((1, 1))
    epochs = len(model.fit(x, target * x, epochs=3, callbacks=[stop], verbose=0).epoch)
assert epochs == 3, f"an improving model stopped after {epochs} of 3 epochs"
