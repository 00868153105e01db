import numpy as np
import tensorflow as tf

largest = float(tf.reduce_max([2.0, np.nan]))
assert np.isnan(largest), f"the maximum of 2 and NaN is {largest}"
