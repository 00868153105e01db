title: A dataset of ragged strings cannot be distributed over GPUs
source: https://github.com/tensorflow/tensorflow/issues/50507
reported_on: 2.5
tags: [gpu, distribute, data]
devices: 2
checks:
  # The wording is that of tensorflow#45395 and #60812, which fail on the same copy.
  ragged-strings:
    script: ragged_strings.py
    requires: {device: gpu}
    symptom: {raises: InvalidArgumentError, message: "non-DMA-copy attempted of tensor type: string"}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.5
