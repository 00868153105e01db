import tensorflow as tf

a, b = tf.Variable(1.0), tf.Variable(1.0)


@tf.function
def slope(variable):
    with tf.GradientTape() as tape:
        total = 2.0 * a + 5.0 * b
    return tape.gradient(total, variable)


slopes = [float(slope(a)), float(slope(b))]
assert slopes == [2.0, 5.0], f"the gradients of 2a + 5b are {slopes}"
