import tensorflow as tf

model = tf.keras.Sequential([tf.keras.Input((2, 2, 1)), tf.keras.layers.DepthwiseConv2D(1)])
model.save("model.h5")
