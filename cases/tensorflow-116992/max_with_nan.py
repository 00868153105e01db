import numpy as np
import tensorflow as tf

# experimental_compile is the name of jit_compile that every release knows.
largest = tf.function(lambda x: tf.reduce_max(x), experimental_compile=True)
result = float(largest(tf.constant([np.nan, 2.0, 5.0, 4.0])))
assert np.isnan(result), f"the maximum of a vector with a NaN is {result}"
