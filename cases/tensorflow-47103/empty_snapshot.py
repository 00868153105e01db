import tensorflow as tf

dataset = tf.data.Dataset.range(0).apply(tf.data.experimental.snapshot("snapshot"))
# The first pass writes the snapshot, and the second reads it.
for _ in range(2):
    elements = list(dataset)
    assert not elements, f"an empty dataset gave {elements}"
