title: Nested ForwardAccumulators give a wrong second derivative when an intermediate is reused
source: https://github.com/tensorflow/tensorflow/issues/127753
reported_on: 2.21
tags: [gradients, wrong-value]
checks:
  cube:
    script: cube.py
    symptom: {raises: AssertionError, message: "of x**3 at 2 is 5.0"}
    expect:
      bug: 2.3..
  in-function:
    script: in_function.py
    workaround_for: cube
