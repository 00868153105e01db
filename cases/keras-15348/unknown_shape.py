import numpy as np
import tensorflow as tf

layers = tf.keras.layers
if not hasattr(layers, "Normalization"):
    layers = layers.experimental.preprocessing

data = np.array([[0, 10], [4, 30]], "float32")
normalization = layers.Normalization()
normalization.adapt(data)
model = tf.keras.Sequential([normalization])
model(data)
model.save("model.h5")
tf.keras.models.load_model("model.h5")
