title: XLA on a CPU ignores NaN in reduce_max
source: https://github.com/tensorflow/tensorflow/issues/116992
reported_on: 2.21
tags: [xla, wrong-value]
checks:
  max-with-nan:
    script: max_with_nan.py
    symptom: {raises: AssertionError, message: with a NaN is 5.0}
    expect:
      bug: 2.3..
