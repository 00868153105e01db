title: Discretization in one_hot mode leaves the bucket axis out of its symbolic shape
source: https://github.com/keras-team/keras/issues/22044
tags: [keras3, wrong-value]
checks:
  shape:
    script: shape.py
    requires: {tf: 2.16.., reason: Keras 2 encodes only one value for each sample.}
    symptom: {raises: AssertionError, message: "the symbolic shape is (None, 2), not"}
    expect:
      bug: 2.16..2.21
