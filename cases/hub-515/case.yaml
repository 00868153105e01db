title: A SavedModel whose initializer captures a variable cannot be loaded in a strategy scope
source: https://github.com/tensorflow/hub/issues/515
tags: [distribute, saving]
devices: 2
checks:
  in-scope:
    title: A small model that fails as the reported one does; that the cause is the same is inferred
    script: in_scope.py
    symptom: {raises: InvalidArgumentError, message: Trying to access a placeholder that is not supposed to be executed}
    expect:
      bug: 2.3..
  outside-scope:
    script: outside_scope.py
    control_for: in-scope
