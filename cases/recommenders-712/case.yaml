title: The FactorizedTopK metric of TensorFlow Recommenders cannot be created with Keras 3
source: https://github.com/tensorflow/recommenders/issues/712
tags: [ecosystem, keras3]
checks:
  metric:
    script: metric.py
    packages: tensorflow-recommenders
    requires: {tf: 2.4.., reason: the Recommenders of that time needs a newer TensorFlow}
    keras: [default, legacy]
    symptom: {raises: ValueError, message: "Cannot convert '('c', 'o', 'u', 'n', 't', 'e', 'r')' to a shape"}
    expect:
      bug: {tf: 2.16..2.20, variant: default}
      # Later Recommenders refuse Keras 3 at import.
      other: {tf: 2.21.., variant: default, raises: ImportError, message: Package tensorflow_recommenders requires tf.keras to be Keras version}
