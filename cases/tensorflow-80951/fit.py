import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    words = tf.keras.Input((1,), dtype="string")
    ids = tf.keras.layers.StringLookup(vocabulary=["a", "b"], output_mode="multi_hot")(words)
    model = tf.keras.Model(words, tf.keras.layers.Dense(1)(ids))
    model.compile("sgd", "mse")

model.fit(tf.data.Dataset.from_tensors(([["a"], ["b"]], [[0.0], [1.0]])), verbose=0)
