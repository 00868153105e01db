import numpy as np
import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    model = tf.keras.Sequential([tf.keras.Input((2, 2, 1)), tf.keras.layers.BatchNormalization()])
    model.compile("sgd", "mse")

# Each replica sees other values, so each keeps its own moving statistics.
images = np.arange(16, dtype="float32").reshape(4, 2, 2, 1) ** 2
batches = tf.data.Dataset.from_tensors((images, np.zeros_like(images)))
model.fit(batches.repeat(4), verbose=0)
before = model.evaluate(batches, verbose=0)
model.save("model.h5")
loaded = tf.keras.models.load_model("model.h5", compile=False)
after = np.mean(loaded(images).numpy() ** 2)
assert np.isclose(before, after, rtol=1e-3), f"the loss changes on loading: {before}, {after}"
