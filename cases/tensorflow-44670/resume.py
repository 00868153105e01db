import numpy as np
import tensorflow as tf

dense = tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="ones")
model = tf.keras.Sequential([tf.keras.Input((1,)), dense])
model.compile(tf.keras.optimizers.Adam(0.1), "mse", run_eagerly=True)
x = np.ones((1, 1), "float32")
model.train_on_batch(x, 10 * x)
model.save("model")
loaded = tf.keras.models.load_model("model")

# A small gradient of the other sign, which the first step's momentum outweighs.
model.train_on_batch(x, 0 * x)
loaded.train_on_batch(x, 0 * x)
right, resumed = model.get_weights()[0], loaded.get_weights()[0]
assert np.allclose(resumed, right), f"the resumed step gives {resumed}, not {right}"
