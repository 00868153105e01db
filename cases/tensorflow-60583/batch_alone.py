import tensorflow as tf

rows = [[1, 2, 3], [4, 5], [6], [7, 8, 9, 10]]
dataset = tf.data.Dataset.from_tensor_slices(tf.ragged.constant(rows))
batch = next(iter(dataset.batch(4)))
assert batch.to_list() == rows, f"the batch is {batch}"
