import tensorflow as tf

inputs = tf.keras.Input((3, 2))
model = tf.keras.Model(inputs, tf.keras.layers.LSTM(1)(inputs))
converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS, tf.lite.OpsSet.SELECT_TF_OPS]
converter._experimental_lower_tensor_list_ops = False
converter.convert()
