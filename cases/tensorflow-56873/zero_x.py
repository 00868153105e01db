import numpy as np
import tensorflow as tf

x = tf.Variable(0.0)
with tf.GradientTape() as tape:
    value = tf.math.xlog1py(x, 3.0)
gradient = float(tape.gradient(value, x))
assert np.isclose(gradient, np.log(4.0)), f"the slope of x * log(4) at x = 0 is {gradient}"
