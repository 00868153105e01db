import numpy as np
import tensorflow as tf

values = np.asarray(tf.experimental.numpy.sort([1.0, np.nan, 2.0, 3.0]))
assert np.isnan(values[-1]), f"the NaN is not last in {values}"
