title: load_weights leaves the vocabulary of an adapted StringLookup empty
source: https://github.com/tensorflow/tensorflow/issues/56054
reported_on: 2.8
tags: [saving, keras, wrong-value]
checks:
  load-weights:
    script: load_weights.py
    keras: [default, legacy]
    symptom: {raises: AssertionError, message: the loaded vocabulary is}
    expect:
      bug:
        - {tf: 2.5..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
      # save_weights writes no TensorFlow checkpoint in Keras 3.
      other: {tf: 2.16.., variant: default, raises: ValueError, message: The filename must end in}
