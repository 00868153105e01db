title: With several workers, fit does not start a finite dataset again for the second epoch
source: https://github.com/tensorflow/tensorflow/issues/36153
reported_on: 2.1
tags: [distribute, multi-worker, keras]
checks:
  epochs:
    script: epochs.py
    workers: 2
    requires: {tf: ..2.15, reason: "Keras 3 cannot fit with several workers at all: see keras-20585"}
    symptom: {log: Your input ran out of data}
    expect:
      bug: 2.1
