import numpy as np
import tensorflow as tf


def model(x):
    return tf.math.top_k(x, k=np.int32(2)).values


x = np.array([1.0, 7.0, 4.0], "float32")
function = tf.function(model).get_concrete_function(tf.TensorSpec(x.shape))
converted = tf.lite.TFLiteConverter.from_concrete_functions([function]).convert()
interpreter = tf.lite.Interpreter(model_content=converted)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
interpreter.invoke()
result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
right = np.array([7.0, 4.0])
assert np.allclose(result, right, atol=1e-4), (
    f"TFLite gives {result.tolist()}, not {right.tolist()}"
)
