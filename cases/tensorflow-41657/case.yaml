title: A loss that averages over its batch turns NaN when a replica gets no examples
source: https://github.com/tensorflow/tensorflow/issues/41657
reported_on: 2.8
tags: [distribute, keras, wrong-value]
devices: 2
checks:
  empty-replica:
    title: The cause given in the later comments
    script: empty_replica.py
    symptom: {raises: AssertionError, message: the loss is nan}
    expect:
      # 2.16 and 2.17 log the loss of the first replica alone (keras-19891), which hides the NaN.
      bug: 2.3..2.15, 2.18..
  whole-batches:
    script: whole_batches.py
    workaround_for: empty-replica
