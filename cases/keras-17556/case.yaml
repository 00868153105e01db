title: Normalization(invert=True) normalizes instead of inverting once it is saved and loaded
source: https://github.com/keras-team/keras/issues/17556
tags: [saving, keras, wrong-value]
# Before 2.13, a path ending in .keras gets an HDF5 file.
checks:
  invert:
    script: invert.py
    requires: {tf: 2.10.., reason: Normalization has no invert argument before 2.10.}
    symptom: {raises: AssertionError, message: "the loaded layer gives [[-4.5]]"}
    expect:
      bug: 2.11..2.12
      # The inversion itself is wrong on 2.10.
      other: {tf: 2.10, raises: AssertionError, message: wrong before saving}
