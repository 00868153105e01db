title: tf.function drops the relu from argmin(relu(x)), which changes the index
source: https://github.com/tensorflow/tensorflow/issues/116436
reported_on: 2.21
tags: [function, wrong-value]
checks:
  argmin-of-relu:
    script: argmin_of_relu.py
    symptom: {raises: AssertionError, message: is at 2}
    expect:
      bug: 2.3..2.21
  no-arithmetic-optimizer:
    script: no_arithmetic_optimizer.py
    workaround_for: argmin-of-relu
