title: A TextVectorization layer in tf_idf mode does not load from a .keras file
source: https://github.com/keras-team/keras/issues/22004
tags: [saving, keras3]
checks:
  tf-idf:
    script: tf_idf.py
    requires: {tf: 2.13.., reason: The .keras archive is the default from 2.13.}
    symptom: {raises: ValueError, message: "object of type 'bool' has no len()"}
    expect:
      bug: 2.16..2.21
