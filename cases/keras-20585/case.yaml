title: Keras 3 cannot fit a model on a dataset under MultiWorkerMirroredStrategy
source: https://github.com/keras-team/keras/issues/20585
tags: [distribute, multi-worker, keras3]
checks:
  fit:
    script: fit.py
    workers: 2
    symptom: {raises: ValueError, message: Attempt to convert a value (PerReplica}
    expect:
      bug: 2.17..
      # The failure of tensorflow-72388, which this one hides from 2.17.
      other: {tf: 2.16, raises: ValueError, message: Invalid reduction dimension}
