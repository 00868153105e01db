title: A custom loop with BatchNormalization fails when a replica gets no examples
source: https://github.com/tensorflow/tensorflow/issues/52986
reported_on: 2.5
tags: [distribute, keras]
devices: 2
checks:
  empty-replica:
    script: empty_replica.py
    symptom: {raises: AssertionError, message: "assert len(v) == len(v0)"}
    expect:
      bug: 2.3..2.8
