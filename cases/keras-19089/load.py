import os

import numpy as np
import tensorflow as tf

path = os.environ["MODEL"]
images = tf.ones([1, 4, 4, 1])
if path == "saved_model":
    loaded = tf.saved_model.load(path)
    (outputs,) = loaded.signatures["serving_default"](images).values()
else:
    outputs = tf.keras.models.load_model(path, compile=False)(images)
np.testing.assert_allclose(outputs, np.load("expected.npy"), atol=1e-5)
