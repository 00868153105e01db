title: A model with a dict of inputs takes an extra key of the data for its declared input
source: https://github.com/keras-team/keras/issues/23258
tags: [keras3]
checks:
  extra-key:
    script: extra_key.py
    symptom: {raises: ValueError, message: Invalid input shape for input}
    expect:
      bug: 2.16..2.21
  list-of-inputs:
    script: list_of_inputs.py
    workaround_for: extra-key
    expect:
      bug: 2.16..2.17
