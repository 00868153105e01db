title: A tf.Module does not list the variables of the Keras model that it holds
source: https://github.com/tensorflow/tensorflow/issues/74297
reported_on: 2.16
tags: [keras3, wrong-value]
checks:
  variables:
    script: variables.py
    symptom: {raises: AssertionError, message: the module lists 0 variables}
    expect:
      bug: 2.16..
