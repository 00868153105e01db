import tensorflow as tf

layer = tf.keras.layers.Discretization([0.0, 1.0], output_mode="one_hot")
real = (None, *layer(tf.ones([1, 2])).shape[1:])
symbolic = layer(tf.keras.Input((2,))).shape
assert symbolic == real, f"the symbolic shape is {symbolic}, not {real}"
