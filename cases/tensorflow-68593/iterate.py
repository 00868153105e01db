import tensorflow as tf

values = list(tf.data.Dataset.from_tensor_slices([1, 2, 3]).as_numpy_iterator())
assert values == [1, 2, 3], f"the dataset gave {values}"
