import tensorflow as tf

x = tf.zeros([2, 2])
with tf.GradientTape() as tape:
    tape.watch(x)
    picked = tf.gather_nd(x, [1, 0])
gradient = tape.gradient(picked, x).numpy().tolist()
assert gradient == [[0, 0], [1, 0]], f"the gradient of x[1, 0] is {gradient}"
