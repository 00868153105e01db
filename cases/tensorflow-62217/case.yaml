title: A tf.function cannot return a dict attribute of a tf.Module
source: https://github.com/tensorflow/tensorflow/issues/62217
tags: [function]
checks:
  return-dict:
    script: return_dict.py
    symptom: {raises: TypeError, message: "descriptor does not support '_DictWrapper' objects"}
    expect:
      bug: 2.14..2.21
