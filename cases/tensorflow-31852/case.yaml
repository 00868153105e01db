title: strategy.reduce(MEAN, axis=0) fails when the batch divides evenly over the replicas
source: https://github.com/tensorflow/tensorflow/issues/31852
reported_on: 2.0
tags: [distribute]
devices: 4
checks:
  even-batch:
    title: A batch of 20 over 4 devices
    script: mean.py
    symptom: {raises: ValueError, message: A non-DistributedValues value}
    expect:
      bug: ..2.1
  uneven-batch:
    title: The same batch over 3 devices
    script: mean.py
    devices: 3
    control_for: even-batch
  sum-then-divide:
    script: sum_then_divide.py
    workaround_for: even-batch
