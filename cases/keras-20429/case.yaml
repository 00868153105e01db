title: Attention fails on the rank-4 feature maps that Keras 2 accepted
source: https://github.com/keras-team/keras/issues/20429
tags: [keras3]
checks:
  rank-4:
    script: rank_4.py
    symptom: {raises: ValueError, message: Dimension must be 4 but is 3}
    expect:
      bug: 2.16..2.21
