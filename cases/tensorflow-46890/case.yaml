title: tf.image.resize aborts the process when the size overflows the element count
source: https://github.com/tensorflow/tensorflow/issues/46890
tags: [crash, ops]
checks:
  resize:
    script: resize.py
    symptom: {signal: SIGABRT, message: "Check failed: 0 <= new_num_elements"}
    expect:
      bug: 2.3
