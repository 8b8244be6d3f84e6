name: Passband
description: Gate the pull requests of an LLM application with invariants that block and pass rates compared by a sound test.
branding:
  icon: activity
  color: green

inputs:
  config:
    description: The suite file, relative to the working directory.
    default: passband.yml
  working-directory:
    description: The folder that `config` and `baseline` are relative to.
    default: .
  github-token:
    description: Finds the baseline and writes the comment. It needs `contents` and `actions` to read, and `pull-requests` to write.
    default: ${{ github.token }}
  mode:
    description: >-
      `auto` stores a baseline on a push, a schedule or a manual run, and checks on any other event. `check` and
      `baseline` fix the job. `merge` joins shards. `comment` posts the verdict of another run, under `workflow_run`.
    default: auto
  baseline:
    description: A baseline file to use instead of artifacts. A baseline job rewrites it.
  baseline-workflow:
    description: The file names of other workflows whose baselines are trusted too, separated by commas.
  baseline-wait-seconds:
    description: How long a pull request waits for the baseline job of its base commit, before it uses an ancestor's baseline.
    default: '300'
  shard:
    description: '`I/N` makes the first runs of share I out of N, for a later job with `mode: merge`.'
  comment:
    description: When to post a new comment, `always`, `on-failure` or `never`. Unless it is `never`, an earlier comment is kept up to date.
    default: always
  fail:
    description: Whether the verdicts `block` and `error` fail the step. A suite that cannot be run always does.
    default: 'true'
  accept-label:
    description: A label that lets through the regressions that the comment showed when it was added, and the cases that could not be run or compared. It never excuses an invariant.
  seed:
    description: The job's seed. The default depends only on the workflow run and, in a baseline job, on the earlier baseline, so shards and re-runs share it.
  key:
    description: Tells apart the matrix legs of one suite. Each key has its own baseline and comment.
  anchor:
    description: In a baseline job, moves the pinned anchor that slow erosion is measured from.
    default: 'false'
  live:
    description: Reuses no stored response. A schedule and a manual run never do.
    default: 'false'
  blame:
    description: After a block is posted, searches for the line that caused it, within the suite's budget.
    default: 'false'
  retention-days:
    description: >-
      How long the evidence and the stored runs are kept. By default the evidence of a pass is kept for 3 days, the
      baseline's runs for 8, and all else for 7. The baseline itself is kept as long as the repository allows.

outputs:
  verdict:
    description: '`pass`, `block` or `error`. A shard has none.'
  violations:
    description: The number of violations that block, one for each case and property.
  regressions:
    description: The number of slices that regressed, whether or not that blocks. `all` counts only if no other slice does.
  result-path:
    description: The path of `result.json`.
  reports-path:
    description: The folder that holds `result.json`, `comment.md`, `runs.jsonl`, `report.html` and `junit.xml`.
  baseline-path:
    description: The path of the baseline that a baseline job recorded.
  comment-url:
    description: The address of the comment, if one was written.

runs:
  using: node24
  main: dist/action.js
