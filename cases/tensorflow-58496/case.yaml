title: tf.experimental.numpy.sort does not move NaN to the end
source: https://github.com/tensorflow/tensorflow/issues/58496
reported_on: 2.9
tags: [ops, wrong-value]
checks:
  sort-with-nan:
    script: sort_with_nan.py
    symptom: {raises: AssertionError, message: the NaN is not last}
    requires: {tf: 2.4.., reason: tf.experimental.numpy came in 2.4.}
    expect:
      bug: 2.4..
