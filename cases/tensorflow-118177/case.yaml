title: argmax picks a trailing NaN under XLA, and the largest number eagerly
source: https://github.com/tensorflow/tensorflow/issues/118177
reported_on: 2.21
tags: [xla, wrong-value]
checks:
  argmax-with-nan:
    script: argmax_with_nan.py
    symptom: {raises: AssertionError, message: argmax is 2 under XLA and 1 eagerly}
    expect:
      bug: 2.3..
