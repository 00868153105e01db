title: Unnamed weights of a custom layer share one name, so the model cannot be saved to HDF5
source: https://github.com/tensorflow/tensorflow/issues/36650
tags: [saving, keras]
checks:
  unnamed:
    script: unnamed.py
    symptom: {raises: Exception, message: name already exists}
    expect:
      bug: 2.3..2.15
  named:
    script: named.py
    workaround_for: unnamed
