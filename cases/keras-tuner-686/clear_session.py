import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    tf.keras.backend.clear_session()
