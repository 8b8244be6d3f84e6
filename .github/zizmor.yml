rules:
  unpinned-uses:
    config:
      # A commit's hash would be stale in a workflow that is there to be copied. docs/set-up-ci.md says how to pin.
      policies:
        '*': ref-pin
