title: Resizing ragged images fails on a GPU, where Keras 3 compiles with XLA by default
source: https://github.com/tensorflow/tensorflow/issues/86043
reported_on: 2.18
tags: [gpu, keras3, xla]
checks:
  predict:
    script: predict.py
    requires: {device: gpu, tf: 2.9.., reason: Resizing takes no ragged images before 2.9.}
    symptom: {raises: InvalidArgumentError, message: "No registered 'RaggedTensorToVariant' OpKernel"}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.16..2.18
