import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
with strategy.scope():
    tf.keras.layers.BatchNormalization()(tf.ones((4, 2)), training=True)
