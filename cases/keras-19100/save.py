import tensorflow as tf

model = tf.keras.Sequential([tf.keras.layers.RandomFlip()])
model(tf.ones([1, 2, 2, 1]))
tf.saved_model.save(model, "model")
