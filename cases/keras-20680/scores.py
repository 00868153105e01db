import tensorflow as tf

query, value = tf.keras.Input((2, 4)), tf.keras.Input((3, 4))
_, scores = tf.keras.layers.Attention()([query, value], return_attention_scores=True)
assert tuple(scores.shape) == (None, 2, 3), f"the scores have the shape {scores.shape}"
