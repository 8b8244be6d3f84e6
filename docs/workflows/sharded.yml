name: Passband
on: { pull_request: {}, merge_group: {}, push: { branches: [main] }, workflow_dispatch: {} }
concurrency:
  group: passband-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
permissions: {}
jobs:
  shard:
    runs-on: ubuntu-latest
    permissions: { contents: read, actions: read }
    strategy:
      fail-fast: false
      matrix:
        shard: [1/3, 2/3, 3/3]
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      # Install your application here, and give the next step its keys in `env`.
      - uses: OWNER/passband@v1
        with:
          shard: ${{ matrix.shard }}

  # Make this job the required check. It must run whatever became of the shards: a skipped job counts as a success.
  passband:
    needs: shard
    if: always()
    runs-on: ubuntu-latest
    permissions: { contents: read, actions: read, pull-requests: write }
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      # The merge makes more runs where there is doubt, so it needs the application and its keys too.
      - uses: OWNER/passband@v1
        with:
          mode: merge
