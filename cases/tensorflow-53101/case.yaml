title: The TFLite converter fails on a Keras LSTM whose batch size is not fixed
source: https://github.com/tensorflow/tensorflow/issues/53101
reported_on: 2.7
tags: [tflite, keras]
checks:
  lstm:
    script: lstm.py
    symptom: {raises: ConverterError, message: requires element_shape to be static}
    expect:
      bug: 2.7..2.15, 2.17..
      other:
        - {tf: 2.3, raises: ConverterError, message: We cannot duplicate the value since}
        - {tf: 2.16, signal: SIGABRT, message: Failed to infer result type}
  select-tf-ops:
    script: select_tf_ops.py
    workaround_for: lstm
    expect:
      other:
        - {tf: 2.3, raises: ConverterError, message: We cannot duplicate the value since}
        - {tf: 2.16, signal: SIGABRT, message: Failed to infer result type}
