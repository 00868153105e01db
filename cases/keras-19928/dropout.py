import tensorflow as tf

strategy = tf.distribute.experimental.MultiWorkerMirroredStrategy()
with strategy.scope():
    tf.keras.layers.Dropout(0.5)

# Neither worker may leave while the other still needs it.
strategy.reduce("SUM", strategy.run(lambda: tf.constant(1.0)), axis=None)
