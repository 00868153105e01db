title: A distributed dataset whose elements have unknown rank cannot be iterated
source: https://github.com/tensorflow/tensorflow/issues/32487
reported_on: 2.0
tags: [distribute, data]
devices: 2
checks:
  unknown-rank:
    script: unknown_rank.py
    symptom: {raises: TypeError, message: "'NoneType' object is not iterable"}
    expect:
      bug: 2.0
