import numpy as np
import tensorflow as tf

invert = tf.keras.layers.Normalization(mean=10.0, variance=4.0, invert=True)
model = tf.keras.Sequential([tf.keras.Input((1,)), invert])
assert np.allclose(model(tf.ones([1, 1])), 12), "wrong before saving"
model.save("model.keras")
value = tf.keras.models.load_model("model.keras")(tf.ones([1, 1])).numpy()
assert np.allclose(value, 12), f"the loaded layer gives {value} for 1 * 2 + 10"
