title: A mixed-precision weight made under MirroredStrategy cannot be deep-copied
source: https://github.com/tensorflow/tensorflow/issues/58807
reported_on: 2.11
tags: [distribute, keras]
devices: 2
checks:
  mixed-precision:
    script: mixed.py
    keras: [default, legacy]
    requires: {tf: 2.4.., reason: Mixed precision is experimental before 2.4.}
    symptom: {raises: TypeError, message: unexpected keyword argument 'strategy'}
    expect:
      bug:
        - {tf: 2.4..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
  float32:
    script: float32.py
    requires: {tf: 2.4.., reason: Mixed precision is experimental before 2.4.}
    control_for: mixed-precision
