title: The Unbatch op aborts the process when batch_index is a vector
source: https://github.com/tensorflow/tensorflow/issues/104846
reported_on: 2.20
tags: [crash, ops]
checks:
  vector-index:
    script: unbatch.py
    symptom: {signal: SIGABRT, message: "Check failed: d < dims() (1 vs. 1)"}
    expect:
      bug: 2.14..2.21
