import numpy as np
import tensorflow as tf


def images():
    for _ in range(64):
        yield np.zeros((224, 224, 3), "int32")


dataset = tf.data.Dataset.from_generator(images, tf.int32, (224, 224, 3)).batch(32).enumerate()
dataset = dataset.apply(tf.data.experimental.snapshot("snapshot", shard_func=lambda i, _: i % 2))
count = sum(1 for _ in dataset)
assert count == 2, f"one pass gives {count} batches"
