import numpy as np
import tensorflow as tf

random = np.random.RandomState(0)
weights, x = random.rand(66, 66).astype("float32"), random.rand(1, 66).astype("float32")
bias, factor = random.rand(2, 66).astype("float32")


def model(x):
    return tf.nn.bias_add(tf.matmul(x, weights), bias) * factor + factor


function = tf.function(model).get_concrete_function(tf.TensorSpec(x.shape))
converted = tf.lite.TFLiteConverter.from_concrete_functions([function]).convert()
interpreter = tf.lite.Interpreter(model_content=converted)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
interpreter.invoke()
result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
error = np.abs(result - model(x).numpy()).max()
assert error < 1e-3, f"TFLite differs from TensorFlow by {error:.2f}"
