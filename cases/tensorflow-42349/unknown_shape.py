import tensorflow as tf

rows = [[1], [2, 3]]
dataset = tf.data.Dataset.from_generator(lambda: iter(rows), tf.int32)
batch = next(iter(dataset.apply(tf.data.experimental.dense_to_ragged_batch(2))))
assert batch.to_list() == rows, f"the batch is {batch}"
