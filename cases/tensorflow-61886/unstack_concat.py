import numpy as np
import tensorflow as tf


def model(x):
    columns = tf.unstack(tf.reshape(x, [3, 2, 1]), axis=1)
    return tf.reshape(tf.concat(columns, 0), [3, 2])


x = np.arange(6, dtype="float32").reshape(3, 2)
function = tf.function(model).get_concrete_function(tf.TensorSpec(x.shape))
converted = tf.lite.TFLiteConverter.from_concrete_functions([function]).convert()
interpreter = tf.lite.Interpreter(model_content=converted)
interpreter.allocate_tensors()
interpreter.set_tensor(interpreter.get_input_details()[0]["index"], x)
interpreter.invoke()
result = interpreter.get_tensor(interpreter.get_output_details()[0]["index"])
right = x.T.reshape(3, 2)
assert np.allclose(result, right, atol=1e-4), (
    f"TFLite gives {result.tolist()}, not {right.tolist()}"
)
