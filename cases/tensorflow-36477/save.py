import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.BatchNormalization()])
    model.compile("sgd", "mse")

tf.saved_model.save(model, "model")
