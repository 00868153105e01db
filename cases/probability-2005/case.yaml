title: The DenseVariational layer of TensorFlow Probability fails on a Keras 3 Input
source: https://github.com/tensorflow/probability/issues/2005
reported_on: 2.18
tags: [ecosystem, keras3]
checks:
  functional:
    script: functional.py
    packages: tensorflow-probability[tf]
    requires: {tf: [2.10..2.12, 2.15..], reason: the Probability of that time needs a newer TensorFlow}
    symptom: {raises: AttributeError, message: "'tuple' object has no attribute 'rank'"}
    expect:
      bug: 2.16..
