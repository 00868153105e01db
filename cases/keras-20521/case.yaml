title: A reused EarlyStopping compares the second model with the first one's best loss
source: https://github.com/keras-team/keras/issues/20521
tags: [keras3, wrong-value]
checks:
  reuse:
    script: reuse.py
    symptom: {raises: AssertionError, message: an improving model stopped after 2 of 3}
    expect:
      bug: 2.16..2.17, 2.19..2.21
