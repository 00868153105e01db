title: BatchNormalization with virtual_batch_size saves an axis that it refuses on loading
source: https://github.com/tensorflow/tensorflow/issues/56556
reported_on: 2.8
tags: [saving, keras]
checks:
  load:
    script: load.py
    requires: {tf: ..2.15, reason: Keras 3 has no virtual_batch_size.}
    symptom: {raises: ValueError, message: [Invalid axis, "Invalid value for `axis`"]}
    expect:
      bug: 2.3..2.15
