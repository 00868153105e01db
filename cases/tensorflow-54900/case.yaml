title: A dataset with None for its sample weights cannot be distributed
source: https://github.com/tensorflow/tensorflow/issues/54900
reported_on: 2.8
tags: [distribute, data]
devices: 2
checks:
  none-element:
    script: none_element.py
    symptom: {raises: AttributeError, message: "'NoneTensorSpec' object has no attribute 'rank'"}
    expect:
      bug: 2.3..2.8
  without-none:
    script: without_none.py
    workaround_for: none-element
