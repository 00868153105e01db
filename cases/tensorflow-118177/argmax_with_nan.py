import tensorflow as tf

x = tf.constant([1.0, 3.0, float("nan")])
# experimental_compile is the name of jit_compile that every release knows.
compiled = int(tf.function(lambda x: tf.argmax(x), experimental_compile=True)(x))
eager = int(tf.argmax(x))
assert compiled == eager, f"argmax is {compiled} under XLA and {eager} eagerly"
