title: test_on_batch returns a running mean over earlier calls, not the loss of its batch
source: https://github.com/keras-team/keras/issues/22596
tags: [keras3, wrong-value]
checks:
  second-batch:
    script: second_batch.py
    symptom: {raises: AssertionError, message: "the second batch's loss is 5.0"}
    expect:
      bug: 2.16..2.21
