title: A dict of data is matched to a list of named inputs by sorted order, not by name
source: https://github.com/keras-team/keras/issues/20136
tags: [keras3]
checks:
  by-name:
    script: by_name.py
    symptom: {raises: ValueError, message: Invalid input shape for input}
    expect:
      bug: 2.16..2.17
  dict-of-inputs:
    script: dict_of_inputs.py
    workaround_for: by-name
