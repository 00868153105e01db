title: MultiWorkerMirroredStrategy cannot run a tf.function
source: https://github.com/tensorflow/tensorflow/issues/39417
reported_on: 2.2
tags: [distribute, function]
checks:
  run:
    script: run.py
    symptom: {raises: AttributeError, message: has no attribute '_cfer_fn_cache'}
    expect:
      bug: 2.1..2.2
