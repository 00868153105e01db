title: Loading a .weights.h5 file into a compiled model fails under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/62831
reported_on: 2.15
tags: [distribute, saving, keras]
devices: 2
checks:
  load-weights:
    script: load.py
    keras: [default, legacy]
    symptom: {raises: TypeError, message: "for /: 'Dataset' and 'int'"}
    expect:
      bug:
        - {tf: 2.12..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
  one-device-strategy:
    script: one_device.py
    control_for: load-weights
