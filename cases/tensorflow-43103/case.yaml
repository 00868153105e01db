title: A cuDNN recurrent layer fails when one sequence of the batch is wholly masked
source: https://github.com/tensorflow/tensorflow/issues/43103
reported_on: 2.3
tags: [gpu, keras]
checks:
  masked-row:
    script: masked_row.py
    requires: {device: gpu}
    symptom: {raises: UnknownError, message: CUDNN_STATUS_BAD_PARAM}
    expect:
      # Only what the report says. No runner has confirmed it.
      bug: 2.3
