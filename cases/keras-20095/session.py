import tensorflow as tf

module = tf.Module()
module.dense = tf.keras.layers.Dense(1, use_bias=False, kernel_initializer="ones", name="dense")
module.dense(tf.ones([1, 2]))
serve = tf.function(lambda x: {"y": module.dense(x)}, input_signature=[tf.TensorSpec([1, 2])])
tf.saved_model.save(module, "model", signatures=serve)

with tf.compat.v1.Session(graph=tf.Graph()) as session:
    graph = tf.compat.v1.saved_model.load(session, ["serve"], "model")
    signature = graph.signature_def["serving_default"]
    y = session.run(signature.outputs["y"].name, {signature.inputs["x"].name: [[1, 2]]})
assert y.item() == 3, f"1 + 2 is {y}"
