title: A variable split over parameter servers cannot be saved with MaxShardSizePolicy
source: https://github.com/tensorflow/tensorflow/issues/73836
reported_on: 2.16
tags: [distribute, multi-worker, saving]
checks:
  save:
    script: save.py
    workers: {chief: 1, worker: 1, ps: 2}
    requires: {tf: 2.16.., reason: MaxShardSizePolicy came with 2.16}
    symptom: {raises: InvalidArgumentError, message: Duplicate tensor keyed by}
    expect:
      bug: 2.16
