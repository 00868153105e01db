import tensorflow as tf


@tf.function(input_signature=[tf.TensorSpec([1, 3]), tf.TensorSpec([1, 3, 4])])
def model(vectors, matrices):
    return tf.squeeze(tf.matmul(tf.expand_dims(vectors, 1), matrices), [1])


tf.lite.TFLiteConverter.from_concrete_functions([model.get_concrete_function()]).convert()
