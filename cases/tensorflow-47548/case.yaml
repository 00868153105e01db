title: Constant folding loses the epsilon in (1 - x) + 1e-8
source: https://github.com/tensorflow/tensorflow/issues/47548
reported_on: 2.4
tags: [function, wrong-value]
checks:
  epsilon:
    script: epsilon.py
    symptom: {raises: AssertionError, message: at x = 1 is 0.0}
    expect:
      bug: 2.3..
  no-constant-folding:
    script: no_constant_folding.py
    workaround_for: epsilon
