title: The F1Score of TensorFlow Addons is above 1 under MirroredStrategy
source: https://github.com/tensorflow/addons/issues/2629
tags: [ecosystem, distribute, wrong-value]
devices: 2
checks:
  f1:
    script: f1.py
    packages: tensorflow-addons
    requires: {tf: ..2.15, reason: Addons cannot be imported beside Keras 3}
    symptom: {raises: AssertionError, message: the F1 score of perfect predictions is 2.0}
    expect:
      bug: 2.3..2.6
