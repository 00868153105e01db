title: Synchronized batch normalization gives NaN for channels-first images
source: https://github.com/tensorflow/tensorflow/issues/43165
reported_on: 2.3
tags: [distribute, keras, wrong-value]
devices: 2
checks:
  channels-first:
    script: channels_first.py
    symptom: {raises: AssertionError, message: the normalized images hold NaN}
    expect:
      bug: 2.3..2.5
  channels-last:
    script: channels_last.py
    control_for: channels-first
