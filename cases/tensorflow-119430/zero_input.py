import tensorflow as tf

x = tf.Variable([0.0, 4.0, 5.0])
with tf.GradientTape() as tape:
    total = tf.reduce_sum(tf.math.cumprod(x))
gradient = tape.gradient(total, x).numpy().tolist()
assert gradient == [25.0, 0.0, 0.0], f"the gradient of a + ab + abc at (0, 4, 5) is {gradient}"
