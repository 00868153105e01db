title: Saving a model with RandomFlip raises KeyError over the captured state of its generator
source: https://github.com/keras-team/keras/issues/16085
reported_on: 2.7
tags: [saving, keras]
checks:
  save:
    script: save.py
    requires: {tf: ..2.15, reason: Model.save writes no SavedModel in Keras 3.}
    symptom: {raises: KeyError, message: Failed to add concrete function}
    expect:
      bug: 2.7
