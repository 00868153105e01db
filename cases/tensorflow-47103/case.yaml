title: Reading back the snapshot of an empty dataset divides by zero and kills the process
source: https://github.com/tensorflow/tensorflow/issues/47103
tags: [crash, data]
checks:
  empty-snapshot:
    script: empty_snapshot.py
    symptom: {signal: SIGFPE}
    expect:
      bug: 2.3..2.4
