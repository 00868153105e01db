title: A loaded signature loses its variables once the loaded object is collected
source: https://github.com/tensorflow/tensorflow/issues/46708
reported_on: 2.4
tags: [saving, function]
checks:
  signature-alone:
    script: signature_alone.py
    symptom: {raises: FailedPreconditionError, message: [Error while reading resource variable, Could not find variable]}
    expect:
      bug: 2.3..2.7
  keep-the-object:
    script: keep_the_object.py
    workaround_for: signature-alone
