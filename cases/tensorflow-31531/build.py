import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
with strategy.scope():
    tf.keras.layers.BatchNormalization(renorm=True)(tf.keras.Input((2,)))
