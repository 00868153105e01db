title: The int32 reduce_mean of large values differs under XLA
source: https://github.com/tensorflow/tensorflow/issues/102043
reported_on: 2.19
tags: [xla, wrong-value]
checks:
  int32-mean:
    script: int32_mean.py
    symptom: {raises: AssertionError, message: the mean is 68344234 under XLA}
    expect:
      bug: 2.3..2.21
  without-xla:
    script: without_xla.py
    control_for: int32-mean
