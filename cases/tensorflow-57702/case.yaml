title: Under XLA, broadcast_to aborts the process on a negative dimension
source: https://github.com/tensorflow/tensorflow/issues/57702
reported_on: 2.9
tags: [crash, xla]
# The report is of 2.9.1. The 2.9 column is a later patch release, which passes.
checks:
  compiled:
    script: broadcast.py
    requires: {tf: 2.5.., reason: jit_compile came with 2.5}
    symptom: {signal: SIGABRT, message: Expected shape dimensions to be non-negative}
    expect:
      bug: 2.5..2.6
