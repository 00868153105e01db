title: XLA drops the abs of an int8 square that has overflowed
source: https://github.com/tensorflow/tensorflow/issues/118178
reported_on: 2.21
tags: [xla, wrong-value]
checks:
  abs-of-square:
    script: abs_of_square.py
    symptom: {raises: AssertionError, message: "XLA gives [-87, 25]"}
    expect:
      bug: 2.3..2.21
