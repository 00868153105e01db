import tensorflow as tf

tf.keras.mixed_precision.set_global_policy("mixed_float16")
model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
model.compile(tf.keras.optimizers.SGD(), "mse", run_eagerly=True)
checkpoint = tf.keras.callbacks.ModelCheckpoint("model.h5")
model.fit(tf.ones([1, 1]), tf.ones([1, 1]), callbacks=[checkpoint], verbose=0)
