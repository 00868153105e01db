title: RandomCrop leaves images uncropped at inference
source: https://github.com/keras-team/keras/issues/21868
tags: [keras3, wrong-value]
checks:
  inference:
    script: inference.py
    symptom: {raises: AssertionError, message: "a 2 x 2 crop has the shape (1, 4, 4, 1)"}
    expect:
      bug: 2.18..
