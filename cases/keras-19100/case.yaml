title: tf.saved_model.save rejects a Keras 3 model whose augmentation layer holds a seed generator
source: https://github.com/keras-team/keras/issues/19100
tags: [saving, keras3]
checks:
  save:
    script: save.py
    requires: {tf: 2.8.., reason: "RandomFlip arrives in 2.6, and 2.7 fails as in keras-16085."}
    symptom: {raises: AssertionError, message: "references an 'untracked' resource"}
    expect:
      bug: 2.16..
