# Keeps results/ current. docs/ci.md explains it; tests/test_schedule_workflows.py plays it.
name: Matrix

on:
  schedule:
    # Off the hour, when GitHub drops most scheduled runs.
    - cron: "23 2 * * 0"
    - cron: "23 2 * * 1-6"
  workflow_dispatch:
    inputs:
      everything:
        description: Also run the cells that have a current result
        type: boolean
        default: false

permissions: {}

concurrency:
  group: matrix

defaults:
  run:
    shell: bash

jobs:
  # Resolving may run a source package's own code, so this job cannot push.
  watch:
    name: Watch for releases
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: tfrepro refresh
      - uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: refreshed
          path: harness/tfrepro/envs/data
          overwrite: true
          retention-days: 1

  adopt:
    name: Commit new releases
    needs: watch
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write # pushes the release list and the locks
    outputs:
      new: ${{ steps.adopt.outputs.new }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          name: refreshed
          path: refreshed
      - id: adopt
        run: tfrepro ci adopt refreshed
        env:
          GITHUB_TOKEN: ${{ github.token }}

  plan:
    name: Plan the jobs
    needs: adopt
    # The known releases run even if the watch failed.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: read
    outputs:
      commit: ${{ steps.checkout.outputs.commit }}
      jobs: ${{ steps.plan.outputs.jobs }}
    steps:
      - id: checkout
        uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - id: plan
        run: >-
          nox --list --json -t matrix |
          tfrepro ci plan --gpu-runner="$GPU" --tpu-runner="$TPU" --new="$NEW" ${CHANGED:+--changed}
        env:
          GPU: ${{ vars.GPU_RUNNER }}
          TPU: ${{ vars.TPU_RUNNER }}
          NEW: ${{ join(fromJSON(needs.adopt.outputs.new || '[]'), ' ') }}
          CHANGED: ${{ github.event.schedule != '23 2 * * 0' && !inputs.everything && 'yes' || '' }}

  shard:
    name: ${{ matrix.job.name }}
    needs: plan
    # GitHub takes an empty matrix for an error.
    if: ${{ !cancelled() && needs.plan.result == 'success' && needs.plan.outputs.jobs != '[]' }}
    strategy:
      fail-fast: false
      matrix:
        job: ${{ fromJSON(needs.plan.outputs.jobs) }}
    runs-on: ${{ matrix.job.runner }}
    timeout-minutes: 200
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ needs.plan.outputs.commit }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - run: tfrepro ci prepare --device "$DEVICE"
        env:
          DEVICE: ${{ matrix.job.device }}
      - id: cells
        run: nox -s "$SESSION" -- ${CHANGED:+--changed}
        # Less than the job's, so that what has run by then is still delivered.
        timeout-minutes: 180
        env:
          SESSION: ${{ matrix.job.session }}
          CHANGED: ${{ matrix.job.changed && 'yes' || '' }}
      # An unexpected cell fails the step above, and is the result that matters most.
      - if: ${{ !cancelled() }}
        run: tfrepro ci pack "shards/$NAME" --outcome "$OUTCOME"
        env:
          NAME: ${{ matrix.job.name }}
          OUTCOME: ${{ steps.cells.outcome }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@bbbca2ddaa5d8feaa63e36b76fdaad77386f024f # v7.0.0
        with:
          name: shard-${{ matrix.job.name }}
          path: shards
          overwrite: true
          retention-days: 14

  publish:
    name: Publish the results
    needs: [plan, shard]
    if: ${{ !cancelled() && needs.plan.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write # pushes results/
      issues: write # updates the tracking issue
    outputs:
      site: ${{ steps.site.outcome }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with:
          ref: ${{ github.ref }}
          persist-credentials: false
      - uses: ./.github/actions/setup
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: shard-*
          path: shards
          # Each brings its own folder. Without this, a lone artifact is laid out unlike several.
          merge-multiple: true
      - if: ${{ !cancelled() }}
        run: tfrepro ci announce shards --planned="$PLANNED"
        env:
          PLANNED: ${{ join(fromJSON(needs.plan.outputs.jobs).*.name, ' ') }}
          GITHUB_TOKEN: ${{ github.token }}
      - if: ${{ !cancelled() }}
        run: tfrepro ci publish shards
        env:
          GITHUB_TOKEN: ${{ github.token }}
      - id: report
        if: ${{ !cancelled() }}
        run: tfrepro report --out site
      - id: site
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        uses: actions/upload-pages-artifact@fc324d3547104276b827a68afc52ff2a11cc49c9 # v5.0.0
        with:
          path: site

  # In this run, because a push with the workflow's own token starts no other.
  deploy:
    name: Deploy the site
    needs: publish
    # A run on another branch must not replace the public site.
    if: >-
      ${{ !cancelled() && needs.publish.outputs.site == 'success'
      && (github.event.schedule || github.ref_name == github.event.repository.default_branch) }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write # deploys
      id-token: write # proves to Pages where the deployment comes from
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@cd2ce8fcbc39b97be8ca5fce6e763baed58fa128 # v5.0.0
