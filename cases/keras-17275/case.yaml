title: ModelCheckpoint cannot write an HDF5 file under mixed precision
source: https://github.com/keras-team/keras/issues/17275
reported_on: 2.11
tags: [saving, keras]
checks:
  checkpoint:
    script: checkpoint.py
    requires: {tf: 2.4.., reason: set_global_policy arrives in 2.4.}
    symptom: {raises: AttributeError, message: "'LossScaleOptimizerV3' object has no attribute"}
    expect:
      bug: 2.11
      # The callback refuses an .h5 path.
      other: {tf: 2.16..2.17, raises: ValueError, message: "The filepath provided must end in `.keras` (Keras model format)."}
