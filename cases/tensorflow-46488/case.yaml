title: A model with BatchNormalization trained on two replicas evaluates differently once reloaded
source: https://github.com/tensorflow/tensorflow/issues/46488
reported_on: 2.3
tags: [distribute, keras, saving, wrong-value]
devices: 2
checks:
  two-replicas:
    script: reload.py
    symptom: {raises: AssertionError, message: the loss changes on loading}
    expect:
      bug: 2.3..
  one-replica:
    script: reload.py
    devices: 1
    control_for: two-replicas
