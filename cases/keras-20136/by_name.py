import tensorflow as tf

features, label = tf.keras.Input((3,), name="features"), tf.keras.Input((), name="answer")
model = tf.keras.Model([features, label], [tf.keras.layers.Dense(1)(features), 2 * label])
model({"features": tf.ones([2, 3]), "answer": tf.ones([2])})
