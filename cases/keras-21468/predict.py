import numpy as np
import tensorflow as tf

boundaries = [0.25, 0.5, 0.75]
x = tf.keras.Input((4,))
model = tf.keras.Model(x, tf.keras.layers.Discretization(boundaries)(x))
values = np.array([[0.1, 0.3, 0.6, 0.9]], "float32")
right = np.digitize(values, boundaries).tolist()
assert model(tf.constant(values)).numpy().tolist() == right, "a direct call is wrong too"
buckets = model.predict(values, verbose=0).tolist()
assert buckets == right, f"predict gives the buckets {buckets}, not {right}"
