name: Passband
on: { pull_request: {}, merge_group: {}, push: { branches: [main] }, workflow_dispatch: {} }
concurrency:
  group: passband-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}
permissions: { contents: read, actions: read, pull-requests: write }
jobs:
  passband:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      # Install your application here, and give the next step its keys in `env`.
      - uses: OWNER/passband@v1
        with: { blame: true }
