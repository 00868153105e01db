title: Discretization truncates its input in predict and so picks the wrong buckets
source: https://github.com/keras-team/keras/issues/21468
reported_on: 2.18
tags: [keras3, wrong-value]
checks:
  predict:
    script: predict.py
    requires: {tf: 2.6.., reason: Discretization is experimental before 2.6.}
    symptom: {raises: AssertionError, message: "predict gives the buckets [[0, 0, 0, 0]]"}
    expect:
      bug: 2.16..2.20
