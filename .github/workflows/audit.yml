# Forking a warm process is only an optimisation. This fails where it changes a verdict.
name: Audit

on:
  schedule:
    - cron: "41 9 * * 3"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: audit

defaults:
  run:
    shell: bash

jobs:
  plan:
    name: Plan the jobs
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    outputs:
      jobs: ${{ steps.plan.outputs.jobs }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - id: plan
        run: nox --list --json -t matrix | tfrepro ci plan

  audit:
    name: ${{ matrix.job.name }}
    needs: plan
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.jobs) }}
    runs-on: ubuntu-24.04
    timeout-minutes: 200
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: tfrepro ci prepare
      - run: tfrepro audit --tf "$TF"
        env:
          TF: ${{ matrix.job.tf }}
