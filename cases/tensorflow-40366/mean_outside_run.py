import tensorflow as tf

strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    mean = tf.keras.metrics.Mean()

mean.update_state(3.0)
assert float(mean.result()) == 3.0, f"the mean of 3.0 is {mean.result()}"
