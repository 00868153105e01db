title: A model compiled with the loss "mse" does not load from its own HDF5 file
source: https://github.com/keras-team/keras/issues/19330
tags: [saving, keras3]
checks:
  load:
    script: load.py
    symptom: {raises: Exception, message: ["Could not locate function 'mse'", "Could not deserialize 'keras.metrics.mse'"]}
    expect:
      bug: 2.16..2.21
  without-compiling:
    script: without_compiling.py
    workaround_for: load
