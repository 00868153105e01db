title: The gradient of tf.gather is wrong when axis lies beyond batch_dims
source: https://github.com/tensorflow/tensorflow/issues/50075
reported_on: 2.5
tags: [gradients, wrong-value]
checks:
  large-middle-axis:
    script: large_middle_axis.py
    symptom: {raises: InvalidArgumentError, message: is out of range}
    expect:
      bug: 2.3..2.5
  small-middle-axis:
    script: small_middle_axis.py
    symptom: {raises: AssertionError, message: the gradient is misplaced}
    expect:
      bug: 2.3..2.5
