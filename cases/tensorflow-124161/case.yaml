title: The TFLite converter fails on an einsum that sums over every axis but the batch
source: https://github.com/tensorflow/tensorflow/issues/124161
reported_on: 2.20
tags: [tflite]
checks:
  reducing-einsum:
    script: reducing_einsum.py
    symptom: {raises: ConverterError, message: op found invalid output dimension}
    requires: {tf: 2.4.., reason: The converter takes einsum from 2.4.}
    expect:
      bug: 2.10..
