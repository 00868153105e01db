title: A batch whose labels are all ignore_class makes the loss NaN
source: https://github.com/keras-team/tf-keras/issues/734
tags: [keras, wrong-value]
checks:
  all-ignored:
    script: all_ignored.py
    keras: [default, legacy]
    requires: {tf: 2.10.., reason: There is no ignore_class before 2.10.}
    symptom: {raises: AssertionError, message: the loss is nan}
    expect:
      bug:
        - {tf: 2.10..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
