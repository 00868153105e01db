title: reduce_max ignores NaN, unlike the NumPy function that it is documented to match
source: https://github.com/tensorflow/tensorflow/issues/13046
tags: [ops, wrong-value]
checks:
  max-with-nan:
    script: max_with_nan.py
    symptom: {raises: AssertionError, message: of 2 and NaN is 2.0}
    expect:
      bug: 2.2..2.3
