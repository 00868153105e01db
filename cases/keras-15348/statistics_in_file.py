import numpy as np
import tensorflow as tf

layers = tf.keras.layers
if not hasattr(layers, "Normalization"):
    layers = layers.experimental.preprocessing

data = np.array([[0, 10], [4, 30]], "float32")
normalization = layers.Normalization()
normalization.adapt(data)
model = tf.keras.Sequential([tf.keras.Input((2,)), normalization])
model.save("model.h5")
scaled = tf.keras.models.load_model("model.h5")(data).numpy()
assert np.allclose(scaled, [[-1, -1], [1, 1]]), f"the loaded layer gives {scaled.tolist()}"
