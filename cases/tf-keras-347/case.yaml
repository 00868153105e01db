title: An optimizer accepts global_clipnorm on top of clipnorm, and its saved model never loads
source: https://github.com/keras-team/tf-keras/issues/347
reported_on: 2.10
tags: [saving, keras]
# Before 2.13, a path ending in .keras gets an HDF5 file.
checks:
  load:
    script: load.py
    requires: {tf: 2.4.., reason: Optimizers have no global_clipnorm before 2.4.}
    symptom: {raises: ValueError, message: ["Cannot accept both `clipnorm` and `global_clipnorm`", "At most one of `clipnorm` and `global_clipnorm`", "Only one of `clipnorm`, `clipvalue` and `global_clipnorm`"]}
    expect:
      bug: 2.4..
