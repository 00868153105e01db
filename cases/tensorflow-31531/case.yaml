title: BatchNormalization with renorm cannot be built under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/31531
tags: [distribute, keras]
devices: 2
checks:
  build:
    script: build.py
    keras: legacy
    symptom: {raises: ValueError, message: is not available outside the replica context}
    expect:
      bug: 2.3
