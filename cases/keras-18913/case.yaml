title: A .keras file with a bidirectional LSTM loses the cell's weights on a later release
source: https://github.com/keras-team/keras/issues/18913
tags: [saving, keras]
checks:
  load:
    title: Written by 2.13
    steps:
      - {script: save.py, tf: 2.13}
      - load.py
    requires: {tf: 2.13.., reason: The .keras archive is the default from 2.13.}
    keras: [default, legacy]
    symptom: {raises: ValueError, message: "expected 3 variables, but received 0 variables during loading"}
    expect:
      bug:
        - {tf: 2.15, variant: from-2.13.1}
        - {tf: 2.16.., variant: legacy-keras+from-2.13.1}
      # Keras 3 rejects the stored configuration before it reads any weight.
      other: {tf: 2.16.., variant: from-2.13.1, raises: ValueError, message: "Unrecognized keyword arguments passed to LSTM: {'time_major': False}"}
