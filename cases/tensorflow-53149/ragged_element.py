import tensorflow as tf

dataset = tf.data.Dataset.from_tensors(tf.ragged.constant([[1], [2, 3]]))
try:
    elements = list(dataset.as_numpy_iterator())
except TypeError as error:
    # Refusing ragged elements by name is right too.
    if "as_numpy_iterator" not in str(error):
        raise
else:
    assert len(elements) == 1, f"the elements are {elements}"
