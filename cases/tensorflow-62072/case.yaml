title: is_non_decreasing is true for a falling vector of unsigned integers
source: https://github.com/tensorflow/tensorflow/issues/62072
reported_on: 2.14
tags: [ops, wrong-value]
checks:
  unsigned:
    script: unsigned.py
    symptom: {raises: AssertionError, message: counts as non-decreasing}
    expect:
      bug: 2.3..2.15
  signed:
    script: signed.py
    control_for: unsigned
