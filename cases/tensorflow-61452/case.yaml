title: The TFLite converter rejects top_k when k is a NumPy int64
source: https://github.com/tensorflow/tensorflow/issues/61452
reported_on: 2.13
tags: [tflite]
checks:
  int64-k:
    script: int64_k.py
    symptom: {raises: ConverterError, message: "'tf.TopKV2' op is neither a custom op nor a flex op"}
    expect:
      bug: 2.13..
  int32-k:
    script: int32_k.py
    workaround_for: int64-k
