# One suite under several models and temperatures, which it reads as ${MODEL} and ${TEMPERATURE}.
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
        model: [example-small, example-large]
        temperature: ['0', '0.7']
    steps:
      - uses: actions/checkout@v7
        with: { persist-credentials: false }
      # Install your application here, and add its keys to `env`.
      - uses: OWNER/passband@v1
        env:
          MODEL: ${{ matrix.model }}
          TEMPERATURE: ${{ matrix.temperature }}
        with:
          key: ${{ matrix.model }} at ${{ matrix.temperature }}
          comment: on-failure
