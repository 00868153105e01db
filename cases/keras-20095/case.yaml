title: The SavedModel of a tf.Module with a Keras 3 layer has no variables when a session runs it
source: https://github.com/keras-team/keras/issues/20095
reported_on: 2.17
tags: [saving, keras3]
checks:
  session:
    title: Loaded as saved_model_cli and the C API do
    script: session.py
    symptom: {raises: FailedPreconditionError, message: Could not find variable dense/kernel}
    expect:
      bug: 2.16..
