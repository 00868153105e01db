import tensorflow as tf

strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    used, unused = tf.Variable(3.0), tf.Variable(1.0)


def step():
    with tf.GradientTape() as tape:
        loss = used * used
    gradients = tape.gradient(loss, [used, unused])
    return tf.distribute.get_replica_context().all_reduce("mean", gradients)[0]


gradient = strategy.experimental_local_results(tf.function(lambda: strategy.run(step))())[0]
assert float(gradient) == 6.0, f"the gradient of x * x at 3 is {gradient}"
