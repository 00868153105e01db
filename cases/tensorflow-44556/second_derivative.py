import tensorflow as tf

x = tf.Variable(0.0)
with tf.GradientTape() as outer:
    with tf.GradientTape() as inner:
        product = tf.reduce_prod(tf.constant([3.0, 0.0]) * x * x)
    first = inner.gradient(product, x)
second = float(outer.gradient(first, x))
assert second == 0.0, f"the second derivative of a constant product at 0 is {second}"
