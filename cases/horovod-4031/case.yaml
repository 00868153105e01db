title: A model trained with Horovod's DistributedOptimizer cannot be loaded without Horovod
source: https://github.com/horovod/horovod/pull/4031
reported_on: 2.11
tags: [distribute, multi-worker, saving, ecosystem]
checks:
  load-without-horovod:
    keras: legacy # Horovod does not support Keras 3.
    requires: {tf: 2.11.., reason: the optimizers in question became the default in 2.11}
    steps:
      - &train
        script: train.py
        launcher: horovodrun --gloo -np 2 --start-timeout 600
        packages:
          - name: horovod==0.28.1
            compile: true
            build_with: [cmake<4, setuptools<80, wheel]
            build_env:
              HOROVOD_WITH_GLOO: 1
              HOROVOD_WITH_TENSORFLOW: 1
              HOROVOD_WITHOUT_MPI: 1
              HOROVOD_WITHOUT_MXNET: 1
              HOROVOD_WITHOUT_PYTORCH: 1
      - load.py
    # A FileNotFoundError at first, and later a RuntimeError.
    symptom: {raises: Exception, message: Op type not registered 'HorovodAllreduce'}
    expect:
      bug: 2.11..
  legacy-optimizer:
    env: {OPTIMIZER: legacy}
    steps: [*train, load.py]
    control_for: load-without-horovod
