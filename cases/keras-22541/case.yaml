title: keras.ops.roll rejects one shift for several axes
source: https://github.com/keras-team/keras/issues/22541
tags: [keras3, ops]
checks:
  roll:
    script: roll.py
    requires: {tf: 2.16.., reason: Keras 2 has no keras.ops.}
    symptom: {raises: InvalidArgumentError, message: shift and axis must have the same size}
    expect:
      bug: 2.16..2.21
