import gc

import tensorflow as tf

module = tf.Module()
module.factor = tf.Variable(3.0)
scale = tf.function(lambda x: {"y": module.factor * x}, input_signature=[tf.TensorSpec([])])
tf.saved_model.save(module, "model", signatures=scale)

loaded = tf.saved_model.load("model")
signature = loaded.signatures["serving_default"]
gc.collect()
y = float(signature(x=tf.constant(2.0))["y"])
assert y == 6, f"3 * 2 is {y}"
