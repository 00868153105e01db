import tensorflow as tf

batches = tf.data.Dataset.range(4).batch(4).map(lambda x: (x, x, None))
for _ in tf.distribute.MirroredStrategy().experimental_distribute_dataset(batches):
    pass
