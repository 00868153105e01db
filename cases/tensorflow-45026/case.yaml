title: all_reduce(SUM) of a mirrored variable returns the variable, not the sum
source: https://github.com/tensorflow/tensorflow/issues/45026
tags: [distribute, wrong-value]
devices: 2
checks:
  variable:
    script: variable.py
    symptom: {raises: AssertionError, message: "the sum of ones on two replicas is [1. 1.]"}
    expect:
      bug: 2.3..2.9
  tensor:
    title: Adding zero first turns the variable into a tensor
    script: tensor.py
    workaround_for: variable
