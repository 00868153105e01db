title: A tf.function cannot return a dict attribute of a tf.Module
source: https://github.com/tensorflow/tensorflow/issues/62217
tags: [function]
# The range follows the dependencies too: the error needs the runtime protocol check of
# typing_extensions 4.6 or later, with which it is also reported on 2.12.
checks:
  return-dict:
    script: return_dict.py
    symptom: {raises: TypeError, message: "descriptor does not support '_DictWrapper' objects"}
    expect:
      bug: 2.14..2.21
