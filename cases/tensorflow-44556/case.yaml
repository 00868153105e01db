title: The second derivative of reduce_prod is NaN where a factor is zero
source: https://github.com/tensorflow/tensorflow/issues/44556
reported_on: 2.3
tags: [gradients, wrong-value]
checks:
  second-derivative:
    script: second_derivative.py
    symptom: {raises: AssertionError, message: at 0 is nan}
    expect:
      bug: 2.3..2.4
