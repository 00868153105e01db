title: Fitting with jit_compile on two logical CPUs reads a variable from the wrong device
source: https://github.com/keras-team/keras/issues/19005
tags: [distribute, keras3, xla]
devices: 2
checks:
  two-replicas:
    script: fit.py
    requires: {tf: 2.8.., reason: compile has no jit_compile before 2.8.}
    symptom: {raises: InvalidArgumentError, message: Trying to access resource}
    expect:
      # On 2.22 Keras warns and turns jit_compile off under a strategy with several replicas.
      bug: 2.8..2.21
