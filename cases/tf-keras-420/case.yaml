title: A Conv2D layer with bfloat16 weights saves to HDF5 but does not load
source: https://github.com/keras-team/tf-keras/issues/420
reported_on: 2.9
tags: [saving, keras]
checks:
  load:
    script: load.py
    symptom: {raises: ValueError, message: No cast function available}
    expect:
      bug: 2.5..
      # Loading fails on the name of the dtype.
      other: {tf: 2.3..2.4, raises: TypeError, message: not understood}
