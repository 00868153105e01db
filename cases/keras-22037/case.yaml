title: TimeDistributed accepts a mask with more timesteps than its input
source: https://github.com/keras-team/keras/issues/22037
tags: [keras3]
checks:
  long-mask:
    script: long_mask.py
    requires: {tf: 2.16.., reason: The check on the mask's shape is new in Keras 3.}
    symptom: {raises: AssertionError, message: a mask of 4 steps was accepted}
    expect:
      bug: 2.18..2.21
