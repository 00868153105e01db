import tensorflow as tf

strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    ones = tf.Variable([1.0, 1.0])


def total(value):
    return tf.distribute.get_replica_context().all_reduce(tf.distribute.ReduceOp.SUM, value + 0.0)


for result in strategy.experimental_local_results(strategy.run(total, args=(ones,))):
    assert result.numpy().tolist() == [2.0, 2.0], f"the sum of ones on two replicas is {result}"
