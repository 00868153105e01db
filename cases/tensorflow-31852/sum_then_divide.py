import tensorflow as tf

logical = tf.config.experimental.list_logical_devices
strategy = tf.distribute.MirroredStrategy([d.name for d in logical("GPU") or logical("CPU")])
run = getattr(strategy, "run", None) or strategy.experimental_run_v2
batches = tf.data.Dataset.from_tensor_slices(tf.range(20.0)).batch(20)


@tf.function
def mean_loss(batch):
    losses = run(lambda examples: examples * 2.0, args=(batch,))
    return strategy.reduce(tf.distribute.ReduceOp.SUM, losses, axis=0) / 20


mean = float(mean_loss(next(iter(strategy.experimental_distribute_dataset(batches)))))
assert mean == 19.0, f"the mean of 0, 2, ..., 38 is {mean}"
