import tensorflow as tf

strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    dense = tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="zeros")
    dense.build((None, 1))
    optimizer = tf.keras.optimizers.SGD(1.0)


def step():
    context = tf.distribute.get_replica_context()
    gradient = tf.ones((1, 1)) + tf.cast(context.replica_id_in_sync_group, tf.float32)
    optimizer.apply_gradients([(gradient, dense.kernel)])


tf.function(lambda: strategy.run(step))()
kernel = dense.kernel.numpy().item()
assert kernel == -3.0, f"gradients of 1 and 2 move the kernel by {kernel}"
