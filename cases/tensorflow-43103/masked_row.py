import tensorflow as tf

mask = tf.constant([[True, True, False], [False, False, False]])
tf.keras.layers.LSTM(2)(tf.ones((2, 3, 2)), mask=mask).numpy()
