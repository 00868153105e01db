title: choose_from_datasets calls itself infinite although its choices run out
source: https://github.com/tensorflow/tensorflow/issues/49276
reported_on: 2.5
tags: [data, wrong-value]
checks:
  cardinality:
    script: cardinality.py
    symptom: {raises: AssertionError, message: has infinite cardinality}
    expect:
      bug: 2.5..
