import numpy as np
import tensorflow as tf

values = tf.range(-10.0, 10.0, 0.01).numpy()
exact = -10.0 + 0.01 * np.arange(len(values))
error = np.abs(values - exact).max()
assert error < 1e-5, f"the range drifts from the exact values by {error:.1e}"
