title: A for loop over a ragged tensor inside Dataset.map mixes int32 and int64
source: https://github.com/tensorflow/tensorflow/issues/59641
reported_on: 2.9
tags: [function, data]
checks:
  loop-in-map:
    script: loop_in_map.py
    symptom: {raises: TypeError, message: "'Less' Op has type int64 that does not match type int32"}
    expect:
      bug: 2.4..
      other: {tf: 2.3, raises: ValueError, message: Tensor conversion requested dtype}
  eager-loop:
    script: eager_loop.py
    control_for: loop-in-map
