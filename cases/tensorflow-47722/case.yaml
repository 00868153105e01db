title: MultiHeadAttention comes back from a SavedModel with fresh random weights
source: https://github.com/tensorflow/tensorflow/issues/47722
reported_on: 2.4
tags: [saving, keras, wrong-value]
checks:
  load:
    script: load.py
    requires: {tf: 2.4..2.15, reason: "MultiHeadAttention arrives in 2.4, and Model.save writes no SavedModel in Keras 3."}
    symptom: {raises: AssertionError, message: the loaded query kernel is}
    expect:
      bug: 2.4
