title: assert_cardinality(INFINITE_CARDINALITY) rejects the first element of an endless dataset
source: https://github.com/tensorflow/tensorflow/issues/45894
tags: [data]
checks:
  infinite:
    script: infinite.py
    symptom: {raises: FailedPreconditionError, message: Input dataset was expected to contain -1 elements}
    expect:
      bug: 2.3..2.4
