import tensorflow as tf

endless = tf.data.Dataset.range(3).repeat().filter(lambda x: x > 0)
declare = tf.data.experimental.assert_cardinality(tf.data.experimental.INFINITE_CARDINALITY)
first = [int(x) for x in endless.apply(declare).take(3)]
assert first == [1, 2, 1], f"the first elements are {first}"
