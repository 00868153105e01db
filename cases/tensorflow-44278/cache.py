import tensorflow as tf

calls = tf.Variable(0, dtype=tf.int64)


def cached(path):
    dataset = tf.data.Dataset.range(2).map(lambda _: calls.assign_add(1))
    return dataset.cache(path)


parts = [cached("first"), cached("second")]
written = [int(x) for part in parts for x in part]
joined = [int(x) for x in tf.data.Dataset.from_tensor_slices(parts).flat_map(lambda part: part)]
assert joined == written, f"the caches {written} were computed again, as {joined}"
