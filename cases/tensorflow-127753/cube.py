import tensorflow as tf


def second_derivative(x):
    with tf.autodiff.ForwardAccumulator(x, tf.ones_like(x)) as outer:
        with tf.autodiff.ForwardAccumulator(x, tf.ones_like(x)) as inner:
            same = tf.identity(x)
            cube = (same * same) * same
        first = inner.jvp(cube)
    return outer.jvp(first)


second = float(second_derivative(tf.constant(2.0)))
assert second == 12.0, f"the second derivative of x**3 at 2 is {second}"
