title: A snapshot with a shard_func fails when the dataset repeats
source: https://github.com/tensorflow/tensorflow/issues/61313
reported_on: 2.12
tags: [data]
checks:
  repeat:
    script: repeat.py
    symptom: {raises: ResourceExhaustedError, message: "bytes) too small. Should be larger than"}
    expect:
      bug: 2.4..
  one-pass:
    script: one_pass.py
    control_for: repeat
