# basic.yml with a schedule. Each night every case runs, which shows a provider's drift and keeps the baseline from expiring.
name: Passband
on:
  pull_request: {}
  merge_group: {}
  push: { branches: [main] }
  schedule: [{ cron: '17 3 * * *' }]
  workflow_dispatch:
    inputs:
      anchor:
        description: Measure slow erosion from this commit on
        type: boolean
        default: false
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
        with:
          anchor: ${{ inputs.anchor == true }}
          retention-days: 14
