title: Saving a model that calls add_metric fails under MirroredStrategy
source: https://github.com/tensorflow/tensorflow/issues/40366
reported_on: 2.3
tags: [distribute, saving]
devices: 2
checks:
  save:
    script: save.py
    keras: [default, legacy]
    symptom: {raises: ValueError, message: SyncOnReadVariable does not support}
    expect:
      bug: 2.3
      # Keras 3 has no add_metric.
      other: {tf: 2.16.., variant: default, message: add_metric}
  save-without-metric:
    script: save_without_metric.py
    workaround_for: save
  mean-outside-run:
    title: A Mean made in the scope and updated outside strategy.run, from the later comments
    script: mean_outside_run.py
    keras: [default, legacy]
    symptom: {raises: ValueError, message: SyncOnReadVariable does not support}
    expect:
      bug:
        - {tf: 2.3..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
  mean-inside-run:
    script: mean_inside_run.py
    workaround_for: mean-outside-run
