title: A model that calls one layer before and after another does not load
source: https://github.com/keras-team/keras/issues/20307
tags: [saving, keras3]
# Before 2.13, a path ending in .keras gets an HDF5 file.
checks:
  load:
    script: load.py
    symptom: {raises: ValueError, message: Layer node index out of bounds}
    expect:
      bug: 2.16..2.17
