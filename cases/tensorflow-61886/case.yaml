title: TFLite treats reshape, unstack, concat and reshape as if they kept the order
source: https://github.com/tensorflow/tensorflow/issues/61886
tags: [tflite, wrong-value]
checks:
  unstack-concat:
    script: unstack_concat.py
    symptom: {raises: AssertionError, message: "TFLite gives [[0.0, 1.0], [2.0, 3.0], [4.0, 5.0]]"}
    expect:
      bug: 2.6..2.21
