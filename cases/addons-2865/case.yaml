title: TensorFlow Addons cannot be imported beside Keras 3
source: https://github.com/tensorflow/addons/issues/2865
tags: [ecosystem, keras3]
checks:
  import:
    script: import_addons.py
    packages: tensorflow-addons
    symptom: {raises: ModuleNotFoundError, message: "No module named 'keras.src.engine'"}
    expect:
      bug: 2.16..
