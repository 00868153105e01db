import tensorflow as tf

for devices in (["GPU:0", "GPU:1", "GPU:2"], ["GPU:0", "GPU:1"]):
    with tf.distribute.MirroredStrategy(devices).scope():
        model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
        model.compile("sgd", "mse")

    model.fit(tf.data.Dataset.from_tensors((tf.ones((6, 1)), tf.ones((6, 1)))), verbose=0)
