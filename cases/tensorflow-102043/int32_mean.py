import tensorflow as tf

x = tf.constant([2_000_000_000, 1_000_000_000, 1_500_000_000])
# experimental_compile is the name of jit_compile that every release knows.
compiled = int(tf.function(lambda x: tf.reduce_mean(x), experimental_compile=True)(x))
assert compiled == 1_500_000_000, f"the mean is {compiled} under XLA, not 1500000000"
