title: Ragged batching fails in the debug mode of tf.data
source: https://github.com/tensorflow/tensorflow/issues/60239
reported_on: 2.12
tags: [data]
checks:
  ragged-batch:
    script: ragged_batch.py
    symptom: {raises: InvalidArgumentError, message: "is not convertible to a tensor with dtype <dtype: 'variant'>"}
    requires: {tf: 2.5.., reason: tf.data has a debug mode from 2.5.}
    expect:
      bug: 2.5..
  without-debug-mode:
    script: without_debug_mode.py
    control_for: ragged-batch
    requires: {tf: 2.5.., reason: tf.data has a debug mode from 2.5.}
