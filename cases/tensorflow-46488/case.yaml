title: A model with BatchNormalization trained on two replicas evaluates differently once reloaded
source: https://github.com/tensorflow/tensorflow/issues/46488
reported_on: 2.3
tags: [distribute, keras, saving, wrong-value]
devices: 2
checks:
  two-replicas:
    script: reload.py
    requires:
      tf: [..2.15, 2.18..]
      reason: on 2.16 and 2.17 Keras logs only the first replica's loss (keras-19891)
    symptom: {raises: AssertionError, message: the loss changes on loading}
    expect:
      bug: 2.3..
  one-replica:
    script: reload.py
    devices: 1
    control_for: two-replicas
