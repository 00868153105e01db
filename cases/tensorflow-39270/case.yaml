title: train_on_batch fails for a model built under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/39270
reported_on: 2.1
tags: [distribute, keras]
devices: 2
checks:
  train-on-batch:
    script: train.py
    symptom: {raises: ValueError, message: is not available outside the replica context}
    expect:
      bug: 2.1
