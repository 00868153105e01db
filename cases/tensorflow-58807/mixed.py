import copy

import tensorflow as tf

tf.keras.mixed_precision.set_global_policy("mixed_float16")
with tf.distribute.MirroredStrategy().scope():
    dense = tf.keras.layers.Dense(1)
    dense.build((None, 1))

copy.deepcopy(dense.kernel)
