title: A layer loaded from a SavedModel sees replica id 0 on every replica
source: https://github.com/tensorflow/tensorflow/issues/56676
reported_on: 2.8
tags: [distribute, saving, keras, wrong-value]
devices: 2
checks:
  loaded:
    script: loaded.py
    keras: legacy
    symptom: {raises: AssertionError, message: "the model sees the replica ids [0.0, 0.0]"}
    expect:
      bug: 2.3..
  not-saved:
    script: not_saved.py
    keras: legacy
    control_for: loaded
