import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
batches = tf.data.Dataset.from_generator(lambda: [1.0, 2.0, 3.0, 4.0], tf.float32).batch(4)
distribute = getattr(strategy, "distribute_datasets_from_function", None)
distribute = distribute or strategy.experimental_distribute_datasets_from_function
for _ in distribute(lambda _: batches):
    pass
