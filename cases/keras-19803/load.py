import tensorflow as tf

source = tf.keras.Input((2,))
early = tf.keras.layers.Dense(2)(source)
encoder = tf.keras.Model(source, [early, tf.keras.layers.Dense(2)(early)])

_, encoded = encoder(tf.keras.Input((2,)))
narrow = tf.keras.layers.Dense(1)(tf.keras.layers.Dense(1)(encoded))
tf.keras.Model(encoded, narrow).save("model.keras")
tf.keras.models.load_model("model.keras")
