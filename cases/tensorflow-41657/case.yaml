title: A loss that averages over its batch turns NaN when a replica gets no examples
source: https://github.com/tensorflow/tensorflow/issues/41657
tags: [distribute, keras, wrong-value]
devices: 2
checks:
  empty-replica:
    title: The cause given in the later comments
    script: empty_replica.py
    requires:
      tf: [..2.15, 2.18..]
      reason: on 2.16 and 2.17 Keras logs only the first replica's loss (keras-19891)
    symptom: {raises: AssertionError, message: the loss is nan}
    expect:
      bug: 2.3..
  whole-batches:
    script: whole_batches.py
    workaround_for: empty-replica
