title: tf.sparse.bincount ignores maxlength=0
source: https://github.com/tensorflow/tensorflow/issues/53651
reported_on: 2.7
tags: [ops, wrong-value]
checks:
  zero-maxlength:
    script: zero_maxlength.py
    symptom: {raises: AssertionError, message: keeps 4 bins}
    expect:
      bug: 2.3..2.9
