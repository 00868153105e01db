title: tf.function rejects a negative batch_dims of tf.gather that eager execution accepts
source: https://github.com/tensorflow/tensorflow/issues/42522
tags: [function, ops]
checks:
  negative-batch-dims:
    script: negative_batch_dims.py
    symptom: {raises: ValueError, message: Shape must be at least rank 3 but is rank 2}
    expect:
      bug: 2.2..2.3
  eager:
    script: eager.py
    control_for: negative-batch-dims
