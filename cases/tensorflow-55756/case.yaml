title: A dataset saved under a path with square brackets loads as empty
source: https://github.com/tensorflow/tensorflow/issues/55756
reported_on: 2.8
tags: [data, saving, wrong-value]
checks:
  brackets:
    script: brackets.py
    symptom: {raises: AssertionError, message: "load as []"}
    expect:
      bug: 2.5..
      other: {tf: 2.3..2.4, signal: SIGFPE}
  plain-path:
    script: plain_path.py
    workaround_for: brackets
