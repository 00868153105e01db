title: Loading a trained model from HDF5 fails inside a strategy scope
source: https://github.com/tensorflow/tensorflow/issues/38423
reported_on: 2.1
tags: [distribute, saving, keras]
checks:
  load:
    script: load.py
    symptom: {raises: AttributeError, message: "'NoneType' object has no attribute 'merge_call'"}
    expect:
      bug: 2.1
