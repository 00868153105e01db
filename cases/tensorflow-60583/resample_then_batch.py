import tensorflow as tf

rows = [[1, 2, 3], [4, 5], [6], [7, 8, 9, 10]]
dataset = tf.data.Dataset.from_tensor_slices(tf.ragged.constant(rows))
# With a single class every row is kept.
resample = tf.data.experimental.rejection_resample(lambda row: 0, [1.0], seed=1)
_, batch = next(iter(dataset.apply(resample).batch(4)))
assert batch.to_list() == rows, f"the batch is {batch}"
