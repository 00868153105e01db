title: evaluate gives a loss that depends on the number of replicas
source: https://github.com/keras-team/keras/issues/19891
tags: [distribute, keras3, wrong-value]
devices: 2
checks:
  two-replicas:
    script: evaluate.py
    symptom: {raises: AssertionError, message: "evaluate gives a loss of 2.5,"}
    expect:
      bug: 2.16..2.17
  one-replica:
    script: evaluate.py
    devices: 1
    control_for: two-replicas
