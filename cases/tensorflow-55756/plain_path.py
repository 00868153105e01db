import tensorflow as tf

dataset = tf.data.Dataset.range(3)
tf.data.experimental.save(dataset, "train_a")
loaded = [int(x) for x in tf.data.experimental.load("train_a", dataset.element_spec)]
assert loaded == [0, 1, 2], f"the saved 0, 1, 2 load as {loaded}"
