title: BatchNormalization computes the wrong mean under a mask that broadcasts
source: https://github.com/keras-team/keras/issues/19848
tags: [keras3, wrong-value]
checks:
  masked:
    script: masked.py
    requires: {tf: 2.12.., reason: BatchNormalization takes no mask before 2.12.}
    symptom: {raises: AssertionError, message: constant input normalizes to -0.58}
    expect:
      bug: 2.16..2.17
