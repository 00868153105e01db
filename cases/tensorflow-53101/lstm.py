import tensorflow as tf

inputs = tf.keras.Input((3, 2))
model = tf.keras.Model(inputs, tf.keras.layers.LSTM(1)(inputs))
tf.lite.TFLiteConverter.from_keras_model(model).convert()
