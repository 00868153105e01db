import tensorflow as tf

ghost = tf.keras.layers.BatchNormalization(virtual_batch_size=2)
tf.keras.Sequential([tf.keras.Input((2, 2, 1)), ghost]).save("model.h5")
tf.keras.models.load_model("model.h5")
