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
  h5-file:
    title: The same model as an H5 file
    env: {MODEL: model.h5}
    requires: *grid
    steps: *save-then-load
    symptom: {raises: TypeError, message: keras.src.engine.functional}
  saved-model:
    title: The same model as a SavedModel
    env: {MODEL: saved_model}
    requires: *grid
    steps: *save-then-load
    symptom: {raises: TypeError, message: keras.src.engine.functional}
