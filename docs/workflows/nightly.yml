# A second workflow, which starts passband.yml every night. That shows a provider's drift, and renews the baseline.
# Keep the schedule out of passband.yml. After 60 idle days, GitHub switches off a public repository's scheduled
# workflow with all its triggers, and the required check would stay pending.
name: Passband nightly
on:
  schedule: [{ cron: '17 3 * * *' }]
permissions: {}
jobs:
  start:
    runs-on: ubuntu-latest
    permissions: { actions: write }
    steps:
      - run: gh workflow run passband.yml --ref "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
