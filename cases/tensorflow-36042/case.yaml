title: A layer cannot be built under CentralStorageStrategy with several devices
source: https://github.com/tensorflow/tensorflow/issues/36042
reported_on: 2.0
tags: [distribute, keras]
devices: 2
checks:
  build:
    script: build.py
    symptom: {raises: NotImplementedError}
    expect:
      bug: 2.0..2.1
