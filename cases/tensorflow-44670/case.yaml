title: Adam's moments do not survive a SavedModel, so resumed training takes a different step
source: https://github.com/tensorflow/tensorflow/issues/44670
reported_on: 2.3
tags: [saving, keras, wrong-value]
checks:
  saved-model:
    script: resume.py
    keras: [default, legacy]
    symptom: {raises: AssertionError, message: the resumed step gives}
    expect:
      bug:
        - {tf: 2.3..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
      # Model.save writes no SavedModel in Keras 3.
      other: {tf: 2.16.., variant: default, raises: ValueError, message: "Invalid filepath extension for saving. Please add either a `.keras`"}
