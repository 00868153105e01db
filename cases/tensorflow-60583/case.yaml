title: After rejection_resample, the rows of a ragged tensor can no longer be batched
source: https://github.com/tensorflow/tensorflow/issues/60583
tags: [data]
checks:
  resample-then-batch:
    script: resample_then_batch.py
    symptom:
      raises: InvalidArgumentError
      message:
        - Cannot batch tensors with different shapes
        - Cannot add tensor to the batch
    expect:
      bug: 2.3..
  batch-alone:
    script: batch_alone.py
    control_for: resample-then-batch
