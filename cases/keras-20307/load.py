import tensorflow as tf

shared, between = tf.keras.layers.Dense(2), tf.keras.layers.Dense(2)
x = tf.keras.Input((2,))
tf.keras.Model(x, shared(between(shared(x)))).save("model.keras")
tf.keras.models.load_model("model.keras")
