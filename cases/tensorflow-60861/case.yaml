title: Saving a dataset fails in the debug mode of tf.data
source: https://github.com/tensorflow/tensorflow/issues/60861
tags: [data, saving]
checks:
  save:
    script: save.py
    symptom: {raises: TypeError, message: Python functions must return zero or more Tensors}
    requires: {tf: 2.5.., reason: tf.data has a debug mode from 2.5.}
    expect:
      bug: 2.5..2.21
  without-debug-mode:
    script: without_debug_mode.py
    control_for: save
    requires: {tf: 2.5.., reason: tf.data has a debug mode from 2.5.}
