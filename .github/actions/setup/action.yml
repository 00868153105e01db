name: Set up tfrepro
description: Install the harness from this checkout, and let it use its sandbox.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.11"
    # Some jobs can push, so nothing is installed that requirements.txt does not name by its hash.
    - name: Install the harness
      run: |
        python -m pip install --quiet --require-hashes --only-binary=:all: --requirement "$GITHUB_ACTION_PATH/requirements.txt"
        python -m pip install --quiet --no-index --no-build-isolation --editable '.[dev]'
      shell: bash
    - name: Allow the user namespaces that bubblewrap needs
      if: runner.environment == 'github-hosted'
      run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      shell: bash
