import numpy as np
import tensorflow as tf

texts = tf.constant(["red fish", "blue fish"])
vectorize = tf.keras.layers.TextVectorization(max_tokens=8, output_mode="tf_idf")
vectorize.adapt(texts)
model = tf.keras.Sequential([tf.keras.Input((), dtype="string"), vectorize])
model.save("model.keras")
loaded = tf.keras.models.load_model("model.keras")
assert np.allclose(loaded(texts), model(texts)), "the loaded layer weighs the words differently"
