title: Keras 3 rejects the groups setting that Keras 2 stores for DepthwiseConv2D in HDF5
source: https://github.com/keras-team/keras/issues/19151
tags: [saving, keras3]
checks:
  depthwise:
    title: Written by 2.15, from the thread's later comments
    steps:
      - {script: save.py, tf: 2.15}
      - load.py
    requires: {tf: 2.15.., reason: A file need not load on a release older than its writer.}
    symptom: {raises: TypeError, message: "Unrecognized keyword arguments passed to DepthwiseConv2D: {'groups': 1}"}
    expect:
      bug: 2.16..
