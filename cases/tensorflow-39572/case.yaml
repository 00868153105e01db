title: TFLite fuses a matmul with a following multiply wrongly when the factor is also added
source: https://github.com/tensorflow/tensorflow/issues/39572
tags: [tflite, wrong-value]
checks:
  fused-multiply:
    script: fused_multiply.py
    symptom: {raises: AssertionError, message: TFLite differs from TensorFlow}
    expect:
      bug: 2.2..2.3
