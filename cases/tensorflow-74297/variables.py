import tensorflow as tf

module = tf.Module()
module.model = tf.keras.Sequential([tf.keras.layers.Dense(1)])
module.model(tf.ones([1, 1]))
count = len(module.variables)
assert count == 2, f"the module lists {count} variables for a kernel and a bias"
