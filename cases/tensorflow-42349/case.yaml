title: dense_to_ragged_batch fails on a generator whose shapes are not declared
source: https://github.com/tensorflow/tensorflow/issues/42349
reported_on: 2.3
tags: [data]
checks:
  unknown-shape:
    script: unknown_shape.py
    symptom:
      raises: InvalidArgumentError
      message:
        - Cannot batch tensors with different shapes
        - Cannot add tensor to the batch
    expect:
      bug: 2.3..
  declared-shape:
    script: declared_shape.py
    workaround_for: unknown-shape
