import tensorflow as tf

layer = tf.keras.layers.TimeDistributed(tf.keras.layers.Dense(1))
try:
    layer(tf.ones([2, 3, 1]), mask=tf.ones([2, 4], tf.bool))
except ValueError as error:
    if "(2, 4)" not in str(error):
        raise
else:
    raise AssertionError("a mask of 4 steps was accepted for 3")
