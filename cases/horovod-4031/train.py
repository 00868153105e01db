import os

import horovod.tensorflow.keras as hvd
import numpy as np
import tensorflow as tf

hvd.init()
if hvd.size() != 2:
    raise RuntimeError(f"{hvd.size()} processes are training, not 2")

optimizers = tf.keras.optimizers
adam = optimizers.legacy.Adam if os.environ.get("OPTIMIZER") == "legacy" else optimizers.Adam
model = tf.keras.Sequential([tf.keras.layers.Dense(1, input_shape=(2,))])
model.compile(hvd.DistributedOptimizer(adam()), "mse")
model.fit(np.ones((4, 2), "float32"), np.ones((4, 1), "float32"), verbose=0)
if hvd.rank() == 0:
    model.save("model")
