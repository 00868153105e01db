import tensorflow as tf

counts = tf.sparse.bincount(tf.constant([[0, 1], [2, 3]], tf.int64), axis=-1, maxlength=0)
bins = int(counts.dense_shape[-1])
assert bins == 0, f"maxlength=0 keeps {bins} bins"
