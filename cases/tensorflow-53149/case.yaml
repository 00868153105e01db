title: as_numpy_iterator raises an AttributeError on a dataset of ragged tensors
source: https://github.com/tensorflow/tensorflow/issues/53149
reported_on: 2.6
tags: [data]
checks:
  ragged-element:
    script: ragged_element.py
    symptom: {raises: AttributeError, message: "'RaggedTensor' object has no attribute '_numpy'"}
    expect:
      bug: 2.5..2.14
