title: unsorted_segment_max drops NaN on a GPU
source: https://github.com/tensorflow/tensorflow/issues/106602
reported_on: 2.19
tags: [gpu, ops, wrong-value]
checks:
  segment-max:
    script: segment_max.py
    requires: {device: gpu}
    symptom: {raises: AssertionError, message: the maximum of NaN is -3.40282}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.19
