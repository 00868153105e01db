import numpy as np
import tensorflow as tf


def model(x):
    factor = tf.constant([3.0])
    hidden = tf.matmul((x + tf.constant([2.0, 2.0])) * factor, [[1.0], [0.5]]) + tf.constant([4.0])
    return (hidden * factor + tf.constant([1.0])) * factor


x = np.array([[1.0, 2.0]], "float32")
function = tf.function(model).get_concrete_function(tf.TensorSpec(x.shape))
converted = tf.lite.TFLiteConverter.from_concrete_functions([function]).convert()
interpreter = tf.lite.Interpreter(model_content=converted)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
interpreter.invoke()
result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
right = model(tf.constant(x)).numpy()
assert np.allclose(result, right, atol=1e-4), (
    f"TFLite gives {result.tolist()}, not {right.tolist()}"
)
