import tensorflow as tf

model = tf.saved_model.load("model")
assert model(tf.ones([1, 2])).shape == (1, 1), "the loaded model has another shape"
