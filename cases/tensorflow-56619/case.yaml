title: XLA cannot compile the gradient of eigh for a complex matrix
source: https://github.com/tensorflow/tensorflow/issues/56619
reported_on: 2.9
tags: [xla, gradients]
checks:
  complex-gradient:
    script: complex_gradient.py
    symptom: {raises: InvalidArgumentError, message: with different element types}
    expect:
      bug: 2.5..
      other: {tf: 2.3..2.4, raises: InvalidArgumentError, message: is not compilable}
  without-xla:
    script: without_xla.py
    control_for: complex-gradient
