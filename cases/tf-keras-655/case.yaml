title: A grouped Conv2D cannot be called on the host of a TPU
source: https://github.com/keras-team/tf-keras/issues/655
reported_on: 2.12
tags: [tpu, keras, xla]
checks:
  grouped:
    script: grouped.py
    keras: legacy
    requires: {device: tpu}
    symptom: {raises: NotFoundError, message: could not find registered transfer manager for platform Host}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.12
