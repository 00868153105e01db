import tensorflow as tf


@tf.function
def first_lowest(x):
    return tf.argmin(tf.nn.relu(x))


index = int(first_lowest(tf.constant([4.0, -2.0, -9.0, 3.0])))
assert index == 1, f"the first minimum of [4, 0, 0, 3] is at {index}"
