title: Keras 3 reduces its scalar metrics along axis 0 under MultiWorkerMirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/72388
reported_on: 2.17
tags: [distribute, multi-worker, keras3]
checks:
  train:
    script: train.py
    workers: 2
    symptom: {raises: ValueError, message: Invalid reduction dimension 0 for input with 0 dimensions}
    expect:
      bug: 2.16..
