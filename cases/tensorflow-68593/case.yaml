title: Reaching the end of a dataset logs that the rendezvous is aborting
source: https://github.com/tensorflow/tensorflow/issues/68593
reported_on: 2.16
tags: [data]
checks:
  iterate:
    script: iterate.py
    symptom: {log: "Local rendezvous is aborting with status: OUT_OF_RANGE: End of sequence"}
    expect:
      bug: 2.16..2.20
