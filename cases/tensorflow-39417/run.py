import tensorflow as tf

strategy = tf.distribute.experimental.MultiWorkerMirroredStrategy()
run = getattr(strategy, "run", None) or strategy.experimental_run_v2
run(tf.function(lambda: tf.constant(1.0)))
