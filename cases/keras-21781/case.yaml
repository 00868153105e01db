title: keras.ops.quantile fails inside tf.function when the result has several axes
source: https://github.com/keras-team/keras/issues/21781
reported_on: 2.20
tags: [keras3, function]
checks:
  graph:
    script: graph.py
    requires: {tf: 2.16.., reason: Keras 2 has no keras.ops.}
    symptom: {raises: ValueError, message: "Tried to convert 'perm' to a tensor"}
    expect:
      bug: 2.16..2.20
