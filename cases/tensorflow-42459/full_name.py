import numpy as np
import tensorflow as tf

dense = tf.keras.layers.Dense(3, "softmax")
model = tf.keras.Sequential([tf.keras.Input((3,)), dense])
dense.set_weights([np.eye(3), np.zeros(3)])
model.compile("sgd", "sparse_categorical_crossentropy", metrics=["sparse_categorical_accuracy"])
model.save("model.h5")
loaded = tf.keras.models.load_model("model.h5")
_, accuracy = loaded.evaluate(np.eye(3), np.arange(3), verbose=0)
assert accuracy == 1, f"a perfect model scores {accuracy:.2f}"
