title: Labels in a dict fail for a model with one named output, though they work for two
source: https://github.com/keras-team/keras/issues/21513
reported_on: 2.19
tags: [keras3]
checks:
  one-output:
    script: one_output.py
    symptom: {raises: TypeError, message: "Expected float32, but got price of type 'str'"}
    expect:
      bug: 2.18..
