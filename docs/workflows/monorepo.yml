# One suite in each application's folder. Give each suite a `scope`, and this workflow no `paths` filter:
# a workflow that is filtered out leaves its required check pending.
name: Passband
on: { pull_request: {}, merge_group: {}, push: { branches: [main] }, workflow_dispatch: {} }
concurrency:
  group: passband-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
permissions: { contents: read, actions: read, pull-requests: write }
jobs:
  passband:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        app: [apps/support, apps/search]
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      # Install the application here, and give the next step its keys in `env`.
      - uses: OWNER/passband@v1
        with:
          working-directory: ${{ matrix.app }}
