# A second workflow, beside basic.yml. It posts the comments that a fork's or Dependabot's token cannot.
name: Passband comment
on:
  # Safe here: the job checks nothing out and runs none of the pull request's code.
  workflow_run: # zizmor: ignore[dangerous-triggers]
    workflows: [Passband]
    types: [completed]
permissions: {}
jobs:
  comment:
    if: github.event.workflow_run.event == 'pull_request'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions: { actions: read, pull-requests: write }
    steps:
      - uses: OWNER/passband@v1
        with:
          mode: comment
