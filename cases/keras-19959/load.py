import tensorflow as tf

layers = tf.keras.layers
image = tf.keras.Input((None, None, 3))
base = tf.keras.Model(image, layers.Conv2D(2, 1)(image))
base.trainable = False

model = tf.keras.Sequential()
model.add(tf.keras.Input((4, 4, 3)))
model.add(base)
model.add(layers.GlobalAveragePooling2D())
model.add(layers.Dense(1))
model.save("model.keras")
tf.keras.models.load_model("model.keras")
