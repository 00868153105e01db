title: Training an Embedding fails on two replicas of MirroredStrategy
source: https://github.com/keras-team/keras/issues/21069
reported_on: 2.17
tags: [distribute, keras3]
devices: 2
checks:
  two-replicas:
    script: fit.py
    symptom: {raises: ValueError, message: Cannot convert a partially known TensorShape}
    expect:
      bug: 2.17..2.18
  one-replica:
    script: fit.py
    devices: 1
    control_for: two-replicas
