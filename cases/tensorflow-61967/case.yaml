title: TFLite gives a wrong value when an offset that broadcasts is added before a matmul
source: https://github.com/tensorflow/tensorflow/issues/61967
tags: [tflite, wrong-value]
checks:
  broadcast-offset:
    script: broadcast_offset.py
    symptom: {raises: AssertionError, message: "TFLite gives [[147.0]]"}
    expect:
      bug: 2.5..2.20
      other: {tf: 2.21.., raises: ConverterError, message: "error: 'tfl.fully_connected' op expect 'input' num_elements %"}
  full-offset:
    title: The same model with an offset as wide as the input
    script: full_offset.py
    control_for: broadcast-offset
