# Runs a stranger's code, so: hosted runners only, a read-only token and no secrets.
name: Checks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  harness:
    name: Lint and tests
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: .ci/run

  cases:
    name: Changed cases on all releases
    if: github.event_name == 'pull_request'
    runs-on: ubuntu-24.04
    timeout-minutes: 200
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          # HEAD is the pull request merged into its base, which is HEAD^.
          fetch-depth: 2
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: tfrepro ci prepare
      # Not --changed, which would believe the results that the pull request brings.
      - run: tfrepro ci touched HEAD^ | xargs --no-run-if-empty --delimiter='\n' tfrepro run --tf all
