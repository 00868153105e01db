title: The TFLite converter fails on a matmul between expand_dims and squeeze
source: https://github.com/tensorflow/tensorflow/issues/65769
reported_on: 2.16
tags: [tflite]
checks:
  vector-times-matrix:
    script: vector_times_matrix.py
    symptom: {raises: ConverterError, message: expected 3 but got 2}
    expect:
      bug: 2.14..2.16
