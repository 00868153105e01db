rules:
  # actionlint 1.7.12 rejects the `uses: $/...` that this asks for.
  self-repository:
    disable: true
