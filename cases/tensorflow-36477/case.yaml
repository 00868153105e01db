title: Saving a model with BatchNormalization fails under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/36477
reported_on: 2.1
tags: [distribute, saving, keras]
devices: 2
checks:
  save:
    script: save.py
    symptom: {raises: KeyError, message: not reachable from root}
    expect:
      bug: 2.1
