title: padded_batch fails on elements of rank 6
source: https://github.com/tensorflow/tensorflow/issues/53735
reported_on: 2.7
tags: [data]
checks:
  rank-6:
    script: rank_6.py
    symptom: {raises: UnimplementedError, message: "CopyElementToLargerSlice Unhandled rank: 6"}
    expect:
      bug: 2.3..
  rank-5:
    script: rank_5.py
    control_for: rank-6
