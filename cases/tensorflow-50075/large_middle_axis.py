import numpy as np
import tensorflow as tf

x = tf.Variable(tf.zeros([2, 10, 3]))
with tf.GradientTape() as tape:
    total = tf.reduce_sum(tf.gather(x, [2, 1], axis=2, batch_dims=1))
gradient = tf.convert_to_tensor(tape.gradient(total, x)).numpy()

right = np.zeros(x.shape)
right[0, :, 2] = right[1, :, 1] = 1.0
assert np.array_equal(gradient, right), f"the gradient is misplaced: {gradient.tolist()}"
