import tensorflow as tf

series = tf.keras.Input((4, 3), name="series")
model = tf.keras.Model({"series": series}, tf.keras.layers.Dense(1)(series))
# The extra key sorts before the declared one.
model({"id": tf.zeros([2]), "series": tf.ones([2, 4, 3])})
