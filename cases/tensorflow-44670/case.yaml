title: Adam's moments do not survive a SavedModel, so resumed training takes a different step
source: https://github.com/tensorflow/tensorflow/issues/44670
reported_on: 2.3
tags: [saving, keras, wrong-value]
checks:
  saved-model:
    script: resume.py
    keras: legacy # Model.save writes no SavedModel in Keras 3.
    symptom: {raises: AssertionError, message: the resumed step gives}
    expect:
      bug: 2.3..
