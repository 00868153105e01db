import tensorflow as tf

# The hang needs as many calls in flight as the pool has threads, whatever the machine.
tf.config.threading.set_inter_op_parallelism_threads(1)


@tf.function
def magnitude(key):
    return key if key > 0 else -key


keys = tf.data.Dataset.range(-2, 2)
values = [int(v) for v in keys.map(lambda key: tf.py_function(magnitude, [key], tf.int64))]
assert values == [2, 1, 0, 1], f"the magnitudes are {values}"
