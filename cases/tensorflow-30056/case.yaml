title: tf.compat.v1.scatter_sub rejects a mirrored variable in a strategy scope
source: https://github.com/tensorflow/tensorflow/issues/30056
tags: [distribute]
devices: 2
checks:
  scatter-sub:
    script: scatter.py
    symptom: {raises: AttributeError, message: object has no attribute '_lazy_read'}
    expect:
      bug: 2.0..
