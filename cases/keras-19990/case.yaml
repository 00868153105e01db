title: Gradient accumulation applies weight decay at every step, not at every update
source: https://github.com/keras-team/keras/issues/19990
tags: [keras3, wrong-value, gradients]
checks:
  weight-decay:
    script: weight_decay.py
    requires: {tf: 2.16.., reason: Keras 2 has no gradient_accumulation_steps.}
    symptom: {raises: AssertionError, message: one accumulated update gives 0.25}
    expect:
      bug: 2.16
