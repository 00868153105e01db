import numpy as np
import tensorflow as tf


def magnitude(x):
    square = x * x
    return tf.where(square < 0, tf.abs(square), square)


x = np.array([13, 5], "int8")
# experimental_compile is the name of jit_compile that every release knows.
result = tf.function(magnitude, experimental_compile=True)(tf.constant(x)).numpy().tolist()
right = np.abs(x * x).tolist()
assert result == right, f"XLA gives {result}, NumPy {right}"
