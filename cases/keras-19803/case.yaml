title: A model cut from the middle of another saves but does not load
source: https://github.com/keras-team/keras/issues/19803
tags: [saving, keras3]
# Before 2.13, a path ending in .keras gets an HDF5 file.
checks:
  load:
    script: load.py
    timeout: 10
    requires: {tf: 2.7.., reason: A model must start at an Input before 2.7.}
    symptom: {raises: ValueError, message: Layer node index out of bounds}
    expect:
      bug: 2.16..2.17
      # load_model never returns.
      other: {tf: 2.18..2.21, hang: true}
