import numpy as np
import tensorflow as tf

tokens = tf.keras.Input((1, 2))
model = tf.keras.Model(tokens, tf.keras.layers.MultiHeadAttention(1, 2)(tokens, tokens))
model.set_weights([np.full(weight.shape, 5.0) for weight in model.get_weights()])
model.save("model")
kernel = tf.keras.models.load_model("model").get_weights()[0]
assert (kernel == 5).all(), "the loaded query kernel is not the saved one"
