import numpy as np
import tensorflow as tf

for _ in range(150):
    tf.numpy_function(np.negative, [tf.ones([1000, 1000])], tf.float32)
