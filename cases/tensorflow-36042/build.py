import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
devices = [d.name for d in logical("GPU") or logical("CPU")]
with tf.distribute.experimental.CentralStorageStrategy(devices).scope():
    tf.keras.Sequential([tf.keras.Input((4, 4, 1)), tf.keras.layers.Conv2D(1, 3)])
