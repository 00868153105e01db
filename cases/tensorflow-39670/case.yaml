title: train_on_batch fails under MirroredStrategy when eager execution is disabled
source: https://github.com/tensorflow/tensorflow/issues/39670
reported_on: 2.2
tags: [distribute, keras]
devices: 2
checks:
  train-on-batch:
    script: train.py
    keras: legacy
    symptom: {raises: AssertionError, message: executing_eagerly_outside_functions()}
    expect:
      bug: 2.2..
