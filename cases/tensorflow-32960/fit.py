import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile(tf.keras.optimizers.Nadam(), "mse")

model.fit(tf.data.Dataset.from_tensors((tf.ones((4, 1)), tf.ones((4, 1)))), verbose=0)
