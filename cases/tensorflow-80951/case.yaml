title: Fitting a model with a string input fails under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/80951
reported_on: 2.18
tags: [distribute, keras3]
devices: 2
checks:
  two-replicas:
    script: fit.py
    requires: {tf: 2.6.., reason: StringLookup is experimental before 2.6.}
    symptom: {raises: InvalidArgumentError, message: of string is not in the list of allowed values}
    expect:
      bug: 2.17..
