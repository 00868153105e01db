import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    tf.keras.Sequential([tf.keras.layers.Dense(4), tf.keras.layers.Dropout(0.5)])
