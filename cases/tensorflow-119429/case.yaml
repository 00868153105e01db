title: tf.function removes two reciprocals, so it rounds differently from eager execution
source: https://github.com/tensorflow/tensorflow/issues/119429
reported_on: 2.13
tags: [function, wrong-value]
checks:
  twice:
    script: twice.py
    symptom: {raises: AssertionError, message: gives 7.0 in a tf.function}
    expect:
      bug: 2.3..2.21
  no-arithmetic-optimizer:
    script: no_arithmetic_optimizer.py
    workaround_for: twice
