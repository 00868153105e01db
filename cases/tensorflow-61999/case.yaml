title: ModelCheckpoint with save_best_only cannot write a .keras file
source: https://github.com/tensorflow/tensorflow/issues/61999
reported_on: 2.13
tags: [saving, keras]
# Before 2.13, a path ending in .keras gets an HDF5 file.
checks:
  best-only:
    script: best_only.py
    symptom: {raises: ValueError, message: "not supported with the native Keras format: ['options']"}
    expect:
      bug: 2.13..2.14
  every-epoch:
    script: every_epoch.py
    control_for: best-only
