title: The metric "accuracy" treats sparse labels as one-hot after the model is loaded
source: https://github.com/tensorflow/tensorflow/issues/42459
reported_on: 2.3
tags: [saving, keras, wrong-value]
checks:
  accuracy:
    script: accuracy.py
    symptom: {raises: AssertionError, message: a perfect model scores}
    expect:
      bug: 2.3..2.15
  full-name:
    script: full_name.py
    workaround_for: accuracy
