import tensorflow as tf


class ReplicaId(tf.keras.layers.Layer):
    def call(self, inputs):
        context = tf.distribute.get_replica_context()
        return inputs + tf.cast(context.replica_id_in_sync_group if context else 0, tf.float32)


strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    model = tf.keras.Sequential([tf.keras.Input((1,)), ReplicaId()])

results = tf.function(lambda: strategy.run(model, args=(tf.zeros((1, 1)),)))()
ids = [result.numpy().item() for result in strategy.experimental_local_results(results)]
assert ids == [0, 1], f"the model sees the replica ids {ids}"
