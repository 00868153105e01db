title: A for loop over a ragged tensor inside Dataset.map mixes int32 and int64
source: https://github.com/tensorflow/tensorflow/issues/59641
reported_on: 2.9
tags: [function, data]
checks:
  loop-in-map:
    script: loop_in_map.py
    symptom:
      raises: Exception # A ValueError on 2.3, and later a TypeError.
      message:
        - "'Less' Op has type int64 that does not match type int32"
        - Tensor conversion requested dtype int32 for Tensor with dtype int64
    expect:
      bug: 2.3..
  eager-loop:
    script: eager_loop.py
    control_for: loop-in-map
