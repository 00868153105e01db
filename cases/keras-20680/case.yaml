title: Attention returns no scores for symbolic inputs despite return_attention_scores
source: https://github.com/keras-team/keras/issues/20680
tags: [keras3]
checks:
  scores:
    script: scores.py
    requires: {tf: 2.4.., reason: Attention has no return_attention_scores before 2.4.}
    symptom: {raises: NotImplementedError, message: Iterating over a symbolic KerasTensor}
    expect:
      bug: 2.16..2.17
