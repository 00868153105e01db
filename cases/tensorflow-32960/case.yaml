title: Training with Nadam fails under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/32960
reported_on: 2.0
tags: [distribute, keras]
devices: 2
checks:
  fit:
    script: fit.py
    symptom: {raises: ValueError, message: You must specify an aggregation method}
    expect:
      bug: 2.0
