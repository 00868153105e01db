import tensorflow as tf

convolution = tf.keras.layers.Conv2D(1, 1, kernel_initializer="ones", dtype="bfloat16")
model = tf.keras.Sequential([tf.keras.Input((2, 2, 1), dtype="bfloat16"), convolution])
model.save("model.h5")
kernel = tf.keras.models.load_model("model.h5").get_weights()[0].astype("float32")
assert kernel.item() == 1, f"the loaded kernel is {kernel}"
