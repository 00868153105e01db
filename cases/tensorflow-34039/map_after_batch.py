import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
batches = tf.data.Dataset.range(4).batch(4, drop_remainder=True)
batches = batches.map(lambda batch: tf.stack([batch[index] for index in range(4)]))
for _ in strategy.experimental_distribute_dataset(batches):
    pass
