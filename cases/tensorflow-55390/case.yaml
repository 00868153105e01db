title: tanh exceeds 1 under XLA
source: https://github.com/tensorflow/tensorflow/issues/55390
reported_on: 2.8
tags: [xla, wrong-value]
checks:
  tanh:
    script: tanh.py
    symptom: {raises: AssertionError, message: tanh reaches 1.000000}
    expect:
      bug: 2.3..2.15
