import numpy as np
import tensorflow as tf

maps = tf.keras.Input((3, 3, 2))
model = tf.keras.Model(maps, tf.keras.layers.Attention()([maps, maps]))
attended = model.predict_on_batch(np.ones((1, 3, 3, 2), "float32"))
assert np.allclose(attended, 1), f"a weighted mean of ones is {attended}"
