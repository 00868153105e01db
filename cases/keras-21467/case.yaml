title: Metrics overflow to NaN during a long epoch under MirroredStrategy
source: https://github.com/keras-team/keras/issues/21467
tags: [distribute, keras3, wrong-value]
devices: 2
checks:
  fit:
    script: fit.py
    symptom: {raises: AssertionError, message: the logged loss is nan}
    expect:
      bug: 2.18
