title: The gradient of cumprod is zero at an input that is zero
source: https://github.com/tensorflow/tensorflow/issues/119430
reported_on: 2.13
tags: [gradients, wrong-value]
checks:
  zero-input:
    script: zero_input.py
    symptom: {raises: AssertionError, message: "is [0.0, 0.0, 0.0]"}
    expect:
      bug: 2.5..2.21
      other: {tf: 2.3..2.4, raises: AssertionError, message: "is [nan, 0.0, 0.0]"}
