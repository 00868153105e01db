title: A dict of losses is applied in alphabetical order, not by output name
source: https://github.com/keras-team/keras/issues/20596
reported_on: 2.17
tags: [keras3, wrong-value]
checks:
  by-name:
    script: by_name.py
    symptom: {raises: AssertionError, message: "the loss is 11.0"}
    expect:
      bug: 2.17
