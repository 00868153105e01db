import numpy as np
import tensorflow as tf


@tf.function
def guarded(x):
    return (1.0 - x) + 1e-8


result = float(guarded(tf.constant(1.0)))
assert result == np.float32(1e-8), f"(1 - x) + 1e-8 at x = 1 is {result}"
