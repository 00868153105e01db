title: A Keras model does not train a TransformedVariable of TensorFlow Probability
source: https://github.com/tensorflow/probability/issues/946
tags: [ecosystem, keras, wrong-value]
checks:
  old-probability:
    title: With Probability 0.11, of the report's time
    script: weights.py
    packages: tensorflow-probability==0.11.1
    requires: {tf: 2.3..2.9, reason: later releases run with a Probability of their own time}
    symptom: {raises: AssertionError, message: 1 of 2 variables are trainable}
    expect:
      bug: 2.3..2.4
  current-probability:
    title: With the Probability of each release's time
    script: weights.py
    packages: tensorflow-probability[tf]
    requires: {tf: [2.10..2.12, 2.15..], reason: the Probability of that time needs a newer TensorFlow}
    symptom: {raises: AssertionError, message: 1 of 2 variables are trainable}
    expect:
      bug: 2.16..
