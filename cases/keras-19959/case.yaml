title: A Sequential model that nests a functional model saves but does not load
source: https://github.com/keras-team/keras/issues/19959
tags: [saving, keras3]
# Before 2.13, a path ending in .keras gets an HDF5 file.
checks:
  load:
    script: load.py
    symptom: {raises: ValueError, message: "expects 1 input(s), but it received 2 input tensors"}
    expect:
      bug: 2.16
