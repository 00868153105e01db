title: Casting NaN to int32 gives different results on a CPU and a GPU
source: https://github.com/tensorflow/tensorflow/issues/117774
reported_on: 2.21
tags: [gpu, ops, wrong-value]
checks:
  cast:
    script: cast.py
    requires: {device: gpu}
    symptom: {raises: AssertionError, message: NaN becomes 0 on the GPU}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.21
