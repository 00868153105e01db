import tensorflow as tf

sources = [tf.data.Dataset.from_tensors(name).repeat() for name in ("a", "b")]
choices = tf.data.Dataset.range(2).repeat(3)
dataset = tf.data.experimental.choose_from_datasets(sources, choices)
count = sum(1 for _ in dataset)
cardinality = tf.data.experimental.cardinality(dataset)
assert cardinality != tf.data.experimental.INFINITE_CARDINALITY, (
    f"a dataset of {count} elements has infinite cardinality"
)
