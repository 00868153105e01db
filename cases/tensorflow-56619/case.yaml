title: XLA cannot compile the gradient of eigh for a complex matrix
source: https://github.com/tensorflow/tensorflow/issues/56619
reported_on: 2.9
tags: [xla, gradients]
checks:
  complex-gradient:
    script: complex_gradient.py
    symptom: {raises: InvalidArgumentError, message: with different element types}
    requires: {tf: 2.5.., reason: XLA has no eigh for complex matrices before 2.5.}
    expect:
      bug: 2.5..
  without-xla:
    script: without_xla.py
    control_for: complex-gradient
