import tensorflow as tf

module = tf.Module()
module.outputs = {"answer": tf.constant(42)}
result = tf.function(lambda: module.outputs)()
assert int(result["answer"]) == 42, f"the function returns {result}"
