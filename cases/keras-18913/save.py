import tensorflow as tf

layers = tf.keras.layers
model = tf.keras.Sequential([tf.keras.Input((2, 1)), layers.Bidirectional(layers.LSTM(1))])
model.save("model.keras")
