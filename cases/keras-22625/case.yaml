title: Metrics given by output name receive another output's labels
source: https://github.com/keras-team/keras/issues/22625
tags: [keras3]
checks:
  metrics:
    script: metrics.py
    keras: [default, 3.14.0]
    symptom: {raises: ValueError, message: "Dimensions must be equal, but are 3 and 2 for '{{node sub}}"}
    expect:
      bug: {tf: 2.16.., variant: keras-3.14.0}
      # Keras 3.6 mixes up the losses first, as in keras-20596.
      other: {tf: 2.17, variant: default, raises: ValueError, message: node compile_loss/mse/sub}
