title: tf.linalg.expm never returns when the norm of its matrix is infinite
source: https://github.com/tensorflow/tensorflow/issues/40231
reported_on: 2.2
tags: [hang, ops]
checks:
  expm:
    script: expm.py
    timeout: 5
    symptom: {hang: true}
    expect:
      bug: 2.2..2.3
