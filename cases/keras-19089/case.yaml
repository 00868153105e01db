title: A functional model saved by Keras 2 cannot be loaded by Keras 3
source: https://github.com/keras-team/keras/issues/19089
reported_on: 2.15
tags: [saving, keras3]
checks:
  keras-file:
    title: A .keras file, saved on one release and loaded on another
    env: {MODEL: model.keras}
    requires: &grid {tf: "2.4, 2.8, 2.12, 2.15, 2.16, 2.22", reason: not one of the grid's six releases}
    steps: &save-then-load
      - {script: save.py, tf: "2.4, 2.8, 2.12, 2.15, 2.16, 2.22"}
      - load.py
    symptom: {raises: TypeError, message: keras.src.engine.functional}
    expect:
      bug: {tf: "2.12, 2.16, 2.22..", variant: from-2.15.1}
      other:
        - {tf: "2.16, 2.22..", variant: [from-2.4.4, from-2.8.4, from-2.12.1], raises: ValueError, message: "File not found: filepath=model.keras. Please ensure the file is an"}
        - {tf: 2.4, variant: [from-2.15.1, from-2.16.2, from-2.22.1], raises: OSError, message: "SavedModel file does not exist at:"}
        - {tf: 2.8, variant: [from-2.15.1, from-2.16.2, from-2.22.1], raises: OSError, message: Unable to open file (file signature not found)}
        - {tf: "2.12, 2.15", variant: [from-2.16.2, from-2.22.1], raises: TypeError, message: Could not deserialize class 'Functional' because its parent module}
        - {tf: 2.16, variant: from-2.22.1, raises: TypeError, message: "<class 'keras.src.models.functional.Functional'> could not be"}
  h5-file:
    title: The same model as an H5 file
    env: {MODEL: model.h5}
    requires: *grid
    steps: *save-then-load
    symptom: {raises: TypeError, message: keras.src.engine.functional}
    expect:
      other:
        - {tf: 2.4, variant: from-2.16.2, raises: ValueError, message: "Unrecognized keyword arguments:', dict_keys(['batch_shape']))"}
        - {tf: 2.8, variant: from-2.16.2, raises: ValueError, message: "Unrecognized keyword arguments: ['batch_shape']"}
        - {tf: "2.12, 2.15", variant: [from-2.16.2, from-2.22.1], raises: TypeError, message: Error when deserializing class 'InputLayer' using}
        - {tf: 2.4, variant: from-2.22.1, raises: ValueError, message: "Unrecognized keyword arguments:', dict_keys(['batch_shape',"}
        - {tf: 2.8, variant: from-2.22.1, raises: ValueError, message: "Unrecognized keyword arguments: ['batch_shape', 'optional']"}
        - {tf: 2.16, variant: from-2.22.1, raises: TypeError, message: Error when deserializing class}
  saved-model:
    title: The same model as a SavedModel
    env: {MODEL: saved_model}
    requires: *grid
    steps: *save-then-load
    symptom: {raises: TypeError, message: keras.src.engine.functional}
    expect:
      other:
        - {tf: "2.4, 2.8", variant: [from-2.12.1, from-2.15.1, from-2.16.2, from-2.22.1], raises: FileNotFoundError, message: Op type not registered 'DisableCopyOnRead' in binary running on}
