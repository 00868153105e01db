import tensorflow as tf

resolver = tf.distribute.cluster_resolver.TFConfigClusterResolver()
if resolver.task_type != "chief":
    tf.distribute.Server(resolver.cluster_spec(), resolver.task_type, resolver.task_id).join()

halves = tf.distribute.experimental.partitioners.FixedShardsPartitioner(2)
with tf.distribute.ParameterServerStrategy(resolver, halves).scope():
    table = tf.Variable(tf.ones([8, 2]))

policy = tf.train.experimental.MaxShardSizePolicy(max_shard_size=1024)
options = tf.train.CheckpointOptions(experimental_sharding_callback=policy)
tf.train.Checkpoint(table=table).write("checkpoint", options=options)
