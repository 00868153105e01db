import numpy as np
import tensorflow as tf

layers = tf.keras.layers
strategy = tf.distribute.MirroredStrategy()
with strategy.scope():
    if hasattr(getattr(layers, "experimental", None), "SyncBatchNormalization"):
        layer = layers.experimental.SyncBatchNormalization(axis=1)
    else:
        layer = layers.BatchNormalization(axis=1, synchronized=True)
    layer.build((None, 2, 8, 8))

images = tf.random.stateless_uniform((2, 2, 8, 8), seed=(1, 2), minval=1.0, maxval=2.0)
outputs = tf.function(lambda: strategy.run(lambda: layer(images, training=True)))()
output = strategy.experimental_local_results(outputs)[0].numpy()
assert not np.isnan(output).any(), "the normalized images hold NaN"
