title: A model with a dict of outputs takes losses by those keys but refuses metrics by them
source: https://github.com/keras-team/keras/issues/21675
tags: [keras3]
checks:
  metrics:
    script: metrics.py
    symptom: {raises: ValueError, message: "In the dict argument `metrics`, key 'a' does not correspond"}
    expect:
      bug: 2.17..2.20
      # Keras 3.4 refuses the losses too.
      other: {tf: 2.16, raises: ValueError, message: "In the dict argument `loss`, key 'a' does not correspond to any model"}
