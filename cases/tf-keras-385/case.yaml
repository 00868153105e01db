title: The optimizers new in 2.11 fail with jit_compile under MirroredStrategy on GPUs
source: https://github.com/keras-team/tf-keras/issues/385
tags: [gpu, distribute, keras, xla]
devices: 2
checks:
  fit:
    script: fit.py
    keras: legacy
    requires: {device: gpu, physical: true, tf: 2.8.., reason: compile has no jit_compile before 2.8.}
    symptom: {raises: RuntimeError, message: "`merge_call` called while defining a new graph"}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.11..2.12
