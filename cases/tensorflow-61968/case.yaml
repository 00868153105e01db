title: TFLite normalises over the last axis only in l2_normalize of a transpose
source: https://github.com/tensorflow/tensorflow/issues/61968
tags: [tflite, wrong-value]
checks:
  normalize-transpose:
    script: normalize_transpose.py
    symptom: {raises: AssertionError, message: "TFLite gives [[[1.0]], [[1.0]]]"}
    expect:
      bug: 2.3..
