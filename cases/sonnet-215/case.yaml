title: all_reduce of gradients fails when a variable is not connected to the loss
source: https://github.com/google-deepmind/sonnet/issues/215
tags: [distribute, gradients, ecosystem]
devices: 2
checks:
  all-reduce:
    title: The cause, with no Sonnet and no TPU
    script: all_reduce.py
    symptom: {raises: ValueError, message: None values not supported}
    expect:
      bug: 2.3..
  zero-gradients:
    script: zero_gradients.py
    workaround_for: all-reduce
  replicator:
    title: A two-headed Sonnet module under snt.distribute.Replicator
    script: replicator.py
    packages: dm-sonnet
    symptom: {raises: ValueError, message: None values not supported}
    expect:
      bug: 2.3..2.13, 2.15..
      # The Sonnet of that day cannot be imported with 2.14.
      other: {tf: 2.14, raises: ImportError, message: cannot import name 'context'}
  replicator-zero-gradients:
    script: replicator_zero_gradients.py
    workaround_for: replicator
    expect:
      other: {tf: 2.14, raises: ImportError, message: cannot import name 'context'}
  tpu-replicator:
    title: The same under snt.distribute.TpuReplicator, as reported
    script: tpu_replicator.py
    packages: dm-sonnet
    requires: {device: tpu, tf: 2.4..}
    symptom: {raises: ValueError, message: None values not supported}
    expect:
      bug: 2.4..
