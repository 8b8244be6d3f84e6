name: Example
on: { pull_request: {}, merge_group: {}, push: { branches: [main] }, workflow_dispatch: {} }
concurrency:
  group: example-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
permissions: { contents: read, actions: read, pull-requests: write }
jobs:
  support:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      # The committed bundle, with nothing installed.
      - uses: ./
        with:
          working-directory: fixtures/support
          retention-days: 7
