import tensorflow as tf

model = tf.keras.Sequential([tf.keras.Input((2,)), tf.keras.layers.Dense(1)])
model.compile("sgd", "mse")
model.save("model.h5")
tf.keras.models.load_model("model.h5", compile=False)
