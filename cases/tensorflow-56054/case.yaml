title: load_weights leaves the vocabulary of an adapted StringLookup empty
source: https://github.com/tensorflow/tensorflow/issues/56054
reported_on: 2.8
tags: [saving, keras, wrong-value]
checks:
  load-weights:
    script: load_weights.py
    keras: legacy # save_weights writes no TensorFlow checkpoint in Keras 3.
    symptom: {raises: AssertionError, message: ["vocabulary is []", "vocabulary is ['[UNK]']"]}
    expect:
      bug: 2.5..
