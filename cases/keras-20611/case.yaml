title: A Dropout layer cannot be created in a MirroredStrategy scope
source: https://github.com/keras-team/keras/issues/20611
reported_on: 2.17
tags: [distribute, keras3]
devices: 2
checks:
  dropout:
    script: dropout.py
    # No column holds Keras 3.7.0: it came and went between two TensorFlow releases.
    keras: [default, 3.6.0, 3.7.0, 3.8.0]
    requires: {tf: 2.16..2.18, reason: the releases of Keras 3.7's time}
    symptom: {raises: ValueError, message: aggregation=MEAN and a non-floating dtype}
    expect:
      bug: {tf: 2.16..2.18, variant: keras-3.7.0}
