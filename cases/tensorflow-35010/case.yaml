title: tf.py_function keeps the tensors of every eager call alive
source: https://github.com/tensorflow/tensorflow/issues/35010
tags: [leak, ops]
checks:
  py-function:
    title: 150 calls on 4 MB each
    script: py_function.py
    # Freed tensors then go back to the system. Else malloc keeps them now and then, as on 2.7.
    env: {MALLOC_MMAP_THRESHOLD_: 131072}
    symptom: {memory: 300MB}
    expect:
      bug: 2.3..2.6
  numpy-function:
    title: The same loop with tf.numpy_function stays under the mark
    script: numpy_function.py
    control_for: py-function
