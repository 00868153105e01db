import tensorflow as tf


@tf.function(experimental_autograph_options=tf.autograph.experimental.Feature.EQUALITY_OPERATORS)
def double_small(x):
    if 0 < x <= 5:
        x = x * 2
    return x


result = int(double_small(tf.constant(3)))
assert result == 6, f"twice 3 is {result}"
