title: An adapted Normalization layer loses its shape, or its statistics, in an HDF5 file
source: https://github.com/keras-team/keras/issues/15348
reported_on: 2.6
tags: [saving, keras, wrong-value]
checks:
  unknown-shape:
    title: With no input shape, the file does not load
    script: unknown_shape.py
    symptom:
      raises: ValueError
      # Before 2.6 the unknown size gets as far as the initializer.
      message: [values to be kept must have known shape, Attempt to convert a value (None)]
    expect:
      bug: 2.3..2.15
  statistics:
    title: With an input shape, the loaded layer ignores its mean and variance
    script: statistics_in_file.py
    symptom: {raises: AssertionError, message: "the loaded layer gives [[0.0, 10.0], [4.0, 30.0]]"}
    expect:
      bug: 2.6..2.7, 2.16
