title: Optimizers no longer sum the gradients of the replicas
source: https://github.com/keras-team/keras/issues/19308
tags: [distribute, keras3, wrong-value, gradients]
devices: 2
checks:
  apply-gradients:
    script: apply.py
    symptom: {raises: AssertionError, message: gradients of 1 and 2 move the kernel by -1.0}
    expect:
      bug: 2.16
