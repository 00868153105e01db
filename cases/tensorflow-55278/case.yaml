title: AutoGraph does not convert a chained comparison of tensors
source: https://github.com/tensorflow/tensorflow/issues/55278
tags: [function]
checks:
  chained:
    script: chained.py
    symptom: {raises: OperatorNotAllowedInGraphError, message: "as a Python `bool` is not allowed"}
    expect:
      bug: 2.3..2.9
  two-comparisons:
    script: two_comparisons.py
    control_for: chained
  equality-operators:
    script: equality_operators.py
    workaround_for: chained
