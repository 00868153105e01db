import tensorflow as tf

rows = tf.ragged.constant([["a"], ["b", "c"], ["d"], ["e", "f"]])
batches = tf.data.Dataset.from_tensor_slices(rows).batch(2)
for _ in tf.distribute.MirroredStrategy().experimental_distribute_dataset(batches):
    pass
