title: Distributing a fixed-size batch changes the batch that a later map receives
source: https://github.com/tensorflow/tensorflow/issues/34039
reported_on: 2.0
tags: [distribute, data]
devices: 2
checks:
  map-after-batch:
    script: map_after_batch.py
    symptom: {raises: InvalidArgumentError, message: of dimension 0 out of bounds}
    expect:
      bug: 2.0
