title: BatchNormalization cannot be called for training in a strategy scope
source: https://github.com/tensorflow/tensorflow/issues/29481
reported_on: 2.0
tags: [distribute, keras]
devices: 2
checks:
  call:
    script: call.py
    symptom: {raises: RuntimeError, message: "`add_update` was called in a cross-replica context"}
    expect:
      bug: 2.0..2.1
