title: Creating Keras Inputs in several threads at once fails now and then
source: https://github.com/tensorflow/tensorflow/issues/35813
reported_on: 2.1
tags: [keras]
checks:
  threads:
    script: inputs.py
    repeat: 4
    requires: {tf: ..2.5, reason: "each attempt is a fresh process, so only releases near the report run"}
    symptom: {raises: TypeError, message: "'NoneType' object is not iterable"}
    expect:
      bug: 2.1..2.2
