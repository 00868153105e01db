import numpy as np
import tensorflow as tf

table = np.array([[10, 11, 12], [20, 21, 22]])
indices = np.array([[[2, 0]], [[1, 1]]])


@tf.function
def pick(table, indices):
    return tf.gather(table, indices, axis=1, batch_dims=-3)


picked = pick(tf.constant(table), tf.constant(indices)).numpy()
assert np.array_equal(picked, table[:, indices]), f"gather gives {picked}"
