title: The gradient of gather_nd fails when the indices pick one scalar
source: https://github.com/tensorflow/tensorflow/issues/56628
reported_on: 2.8
tags: [gradients]
checks:
  scalar-result:
    script: scalar_result.py
    symptom: {raises: InvalidArgumentError, message: Updates shape must have rank at least one}
    expect:
      bug: 2.3..
