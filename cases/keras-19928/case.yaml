title: A Keras 3 Dropout layer cannot be created under MultiWorkerMirroredStrategy
source: https://github.com/keras-team/keras/pull/19928
tags: [distribute, multi-worker, keras3]
checks:
  dropout:
    title: Its seed is a uint32 variable, which the workers cannot broadcast
    script: dropout.py
    workers: 2
    symptom: {raises: InvalidArgumentError, message: "Value for attr 'T' of uint32 is not in the list"}
    expect:
      bug: 2.16
