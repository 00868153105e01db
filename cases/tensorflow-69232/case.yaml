title: draw_bounding_boxes aborts the process on an image without a batch dimension
source: https://github.com/tensorflow/tensorflow/issues/69232
reported_on: 2.16
tags: [crash, ops]
checks:
  rank-3:
    script: draw.py
    symptom: {signal: SIGABRT, message: "Check failed: d < dims() (3 vs. 3)"}
    expect:
      bug: 2.14..2.16
