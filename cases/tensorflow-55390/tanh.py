import tensorflow as tf

# experimental_compile is the name of jit_compile that every release knows.
tanh = tf.function(lambda x: tf.tanh(x), experimental_compile=True)
largest = float(tanh(tf.linspace(7.0, 9.0, 4096)).numpy().max())
assert largest <= 1.0, f"tanh reaches {largest}"
