import sonnet as snt
import tensorflow as tf


class TwoHeads(snt.Module):
    def __init__(self):
        super().__init__()
        self.heads = {"human": snt.Linear(1), "mouse": snt.Linear(1)}

    def __call__(self, inputs):
        return {name: head(inputs) for name, head in self.heads.items()}


replicator = snt.distribute.Replicator()
with replicator.scope():
    model = TwoHeads()
    model(tf.ones([1, 2]))
    optimizer = snt.optimizers.SGD(0.1)


def step():
    with tf.GradientTape() as tape:
        loss = tf.reduce_mean(model(tf.ones([2, 2]))["human"])
    gradients = tape.gradient(loss, model.trainable_variables, unconnected_gradients="zero")
    gradients = tf.distribute.get_replica_context().all_reduce("mean", gradients)
    optimizer.apply(gradients, model.trainable_variables)


tf.function(lambda: replicator.run(step))()
