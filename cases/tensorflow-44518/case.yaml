title: load_weights does not restore the optimizer's slots under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/44518
reported_on: 2.3
tags: [distribute, saving, keras]
devices: 2
checks:
  mirrored:
    script: mirrored.py
    keras: legacy
    symptom: {raises: AssertionError, message: "the restored optimizer has the slots []"}
    expect:
      bug: 2.3..2.4
  no-strategy:
    script: no_strategy.py
    control_for: mirrored
