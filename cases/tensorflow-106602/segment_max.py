import numpy as np
import tensorflow as tf

with tf.device("GPU:0"):
    maxima = tf.math.unsorted_segment_max([1.0, np.nan], [0, 1], num_segments=2).numpy()

assert np.isnan(maxima[1]), f"the maximum of NaN is {maxima[1]}"
