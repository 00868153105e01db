title: With oneDNN, AvgPool3D divides by zero when its window is larger than the input
source: https://github.com/tensorflow/tensorflow/issues/57500
reported_on: 2.9
tags: [crash, ops]
checks:
  onednn:
    script: pool.py
    env: {TF_ENABLE_ONEDNN_OPTS: 1}
    requires: {tf: 2.5.., device: cpu, reason: the oneDNN kernels for CPUs came with 2.5}
    symptom: {signal: SIGFPE}
    expect:
      bug: 2.5..2.10
