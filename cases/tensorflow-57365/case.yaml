title: A tf.function returns the gradient for the variable of its first call when given another
source: https://github.com/tensorflow/tensorflow/issues/57365
reported_on: 2.9
tags: [function, gradients, wrong-value]
checks:
  second-variable:
    script: second_variable.py
    symptom: {raises: AssertionError, message: "are [2.0, 2.0]"}
    expect:
      bug: 2.7..
  eager:
    script: eager.py
    control_for: second-variable
