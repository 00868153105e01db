import contextlib

import tensorflow as tf

optimizer = tf.keras.optimizers.Adam(clipnorm=1.0)
with contextlib.suppress(ValueError):  # Refusing the second setting is right too.
    optimizer.global_clipnorm = 0.5
model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
model.compile(optimizer, "mean_squared_error")
model.save("model.keras")
tf.keras.models.load_model("model.keras")
