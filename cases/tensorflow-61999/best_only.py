import tensorflow as tf

model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
model.compile("sgd", "mse")
checkpoint = tf.keras.callbacks.ModelCheckpoint("model.keras", monitor="loss", save_best_only=True)
model.fit(tf.ones([1, 1]), tf.ones([1, 1]), callbacks=[checkpoint], verbose=0)
assert tf.io.gfile.exists("model.keras"), "no checkpoint was written"
