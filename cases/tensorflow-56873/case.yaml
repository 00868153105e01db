title: The gradient of xlog1py with respect to x is zero at x = 0
source: https://github.com/tensorflow/tensorflow/issues/56873
reported_on: 2.9
tags: [gradients, wrong-value]
checks:
  zero-x:
    script: zero_x.py
    symptom: {raises: AssertionError, message: at x = 0 is 0.0}
    expect:
      bug: 2.3..2.21
