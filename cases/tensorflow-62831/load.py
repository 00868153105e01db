import tensorflow as tf

with tf.distribute.MirroredStrategy().scope():
    model = tf.keras.Sequential([tf.keras.Input((1,)), tf.keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    model.test_on_batch(tf.ones((2, 1)), tf.ones((2, 1)))
    model.save_weights("model.weights.h5")
    model.load_weights("model.weights.h5")
