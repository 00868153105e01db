title: A dataset map hangs when its py_function calls a tf.function
source: https://github.com/tensorflow/tensorflow/issues/32454
tags: [hang, data, function]
checks:
  nested-function:
    script: nested_function.py
    timeout: 5
    symptom: {hang: true}
    expect:
      bug: 2.3..2.5
  plain-function:
    title: The same without the tf.function decorator
    script: plain_function.py
    control_for: nested-function
