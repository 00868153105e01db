title: tf.range accumulates rounding error on a CPU
source: https://github.com/tensorflow/tensorflow/issues/58133
reported_on: 2.10
tags: [ops, wrong-value]
checks:
  float-steps:
    script: float_steps.py
    symptom: {raises: AssertionError, message: drifts from the exact values}
    expect:
      bug: 2.3..2.11
