title: An optimizer with gradient_accumulation_steps fails under MirroredStrategy
source: https://github.com/keras-team/keras/issues/20582
tags: [distribute, keras3]
devices: 2
checks:
  fit:
    script: fit.py
    requires: {tf: 2.16.., reason: Only Keras 3 has gradient_accumulation_steps.}
    symptom: {raises: RuntimeError, message: "`merge_call` called while defining a new graph"}
    expect:
      bug: 2.16..
  without-accumulation:
    script: without_accumulation.py
    requires: {tf: 2.16.., reason: Only Keras 3 has gradient_accumulation_steps.}
    control_for: fit
