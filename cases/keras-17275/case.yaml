title: ModelCheckpoint cannot write an HDF5 file under mixed precision
source: https://github.com/keras-team/keras/issues/17275
reported_on: 2.11
tags: [saving, keras]
checks:
  checkpoint:
    script: checkpoint.py
    requires:
      tf: [2.4..2.15, 2.18..]
      reason: set_global_policy arrives in 2.4, and the callback takes no .h5 path on 2.16 and 2.17.
    symptom: {raises: AttributeError, message: "'LossScaleOptimizerV3' object has no attribute"}
    expect:
      bug: 2.11
