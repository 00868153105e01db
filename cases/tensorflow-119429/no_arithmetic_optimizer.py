import tensorflow as tf

tf.config.optimizer.set_experimental_options({"arithmetic_optimization": False})


def twice(x):
    return tf.math.reciprocal(tf.math.reciprocal(x))


x = tf.constant(7.0)
traced, eager = float(tf.function(twice)(x)), float(twice(x))
assert traced == eager, f"1 / (1 / 7) gives {traced} in a tf.function and {eager} eagerly"
