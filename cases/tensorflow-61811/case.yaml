title: Iterating over a dataset logs an error about a placeholder that was never fed
source: https://github.com/tensorflow/tensorflow/issues/61811
reported_on: 2.12
tags: [data]
checks:
  list-files:
    script: list_files.py
    symptom: {log: You must feed a value for placeholder tensor}
    expect:
      bug: 2.12
