import tensorflow as tf

x = tf.constant([2_000_000_000, 1_000_000_000, 1_500_000_000])
mean = int(tf.function(lambda x: tf.reduce_mean(x))(x))
assert mean == 1_500_000_000, f"the mean is {mean}, not 1500000000"
