import tensorflow as tf

dataset = tf.data.Dataset.range(1, 3).map(lambda n: tf.ones([1, 1, 1, 1, 1, n]))
batch = next(iter(dataset.padded_batch(2)))
values = batch.numpy().ravel().tolist()
assert values == [1, 0, 1, 1], f"the padded batch holds {values}"
