import numpy as np
import tensorflow as tf


def model(x):
    return tf.math.l2_normalize(tf.transpose(x + 1.0))


x = np.array([[[2.0, 3.0]]], "float32")
function = tf.function(model).get_concrete_function(tf.TensorSpec(x.shape))
converted = tf.lite.TFLiteConverter.from_concrete_functions([function]).convert()
interpreter = tf.lite.Interpreter(model_content=converted)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
interpreter.invoke()
result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
right = np.array([[[0.6]], [[0.8]]])
assert np.allclose(result, right, atol=1e-4), (
    f"TFLite gives {result.tolist()}, not {right.tolist()}"
)
