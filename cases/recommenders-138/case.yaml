title: An Embedding trained with Adagrad cannot be placed on GPUs under MirroredStrategy
source: https://github.com/tensorflow/recommenders/issues/138
reported_on: 2.3
tags: [distribute, ecosystem, gpu]
checks:
  gpu-kernel:
    title: The cause, seen without a GPU, is that sparse Adagrad has no GPU kernel
    script: gpu_kernel.py
    cuda_build: true
    requires: {tf: 2.3..2.6, reason: each CUDA build is another gigabyte; these show the fix}
    symptom: {raises: AssertionError, message: ResourceSparseApplyAdagradV2 has no GPU kernel}
    expect:
      bug: 2.3..2.4
  retrieval-on-gpus:
    title: A tensorflow-recommenders retrieval model on two GPUs, as reported
    script: retrieval.py
    devices: 2
    packages: tensorflow-recommenders==0.3.2 # Of the report's time; later ones fail on 2.3.
    keras: legacy
    requires: {device: gpu}
    symptom: &colocation
      raises: InvalidArgumentError
      message: Cannot assign a device for operation
    expect:
      bug: 2.3..2.4
  retrieval-on-cpus:
    title: The same script with its GPUs simulated
    script: retrieval.py
    devices: 2
    packages: tensorflow-recommenders==0.3.2
    keras: legacy
    requires: {device: cpu}
    symptom: *colocation
  embedding-fit:
    title: An Embedding and Adagrad alone
    script: embedding_fit.py
    devices: 2
    symptom: *colocation
    expect:
      # The bug of keras-21069.
      other: {tf: 2.17..2.18, raises: ValueError, message: partially known TensorShape}
  summary:
    title: summary() of a subclassed model that has not been built
    script: summary.py
    keras: [default, legacy]
    symptom: {raises: ValueError, message: This model has not yet been built}
    expect:
      bug:
        - {tf: 2.3..2.15, variant: default}
        - {tf: 2.16.., variant: legacy-keras}
