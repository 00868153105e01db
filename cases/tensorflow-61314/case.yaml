title: Training on two GPUs fails after training on three in the same process
source: https://github.com/tensorflow/tensorflow/issues/61314
reported_on: 2.13
tags: [gpu, distribute]
devices: 3
checks:
  three-then-two:
    script: three_then_two.py
    requires: {device: gpu, physical: true}
    symptom: {raises: OpError, message: is joining a group with size}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.13
