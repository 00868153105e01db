title: Snapshots that are already on disk are computed again inside flat_map
source: https://github.com/tensorflow/tensorflow/issues/44278
tags: [data, wrong-value]
checks:
  flat-map:
    script: flat_map.py
    symptom: {raises: AssertionError, message: were computed again}
    expect:
      bug: 2.4
      other: {tf: 2.5, signal: SIGSEGV}
  cache:
    script: cache.py
    control_for: flat-map
