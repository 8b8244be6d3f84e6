import { ALL } from '../../domain/case.ts'
import type { Decision, TestName } from '../../domain/decision.ts'
import type { JobFinding, KnownFinding, Some } from '../../domain/findings.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Idle } from '../../domain/property.ts'
import type { Origin, Result } from '../../domain/result.ts'
import { code, formatCount, listNames, plural } from '../../domain/text.ts'
import type { Decided } from '../../gate/decide.ts'
import { OVERALL } from '../../gate/series.ts'
import { dollars, finePercent, inPoints, name } from './figures.ts'
import { metricSentence } from './shifts.ts'

/** Where the reports tell a finding. With no `place`, a reason is among the errors and a warning among the warnings. */
interface Placement {
  /**
   * `baseline` and then `top` stand under the headline, since the verdict says less than it seems to. `change` is what
   * the pull request did. `standing` would be on every pull request of the suite, and is folded away. The `rows` tell
   * more than the finding does, and `replies` goes with the sample replies.
   */
  place?: 'baseline' | 'top' | 'change' | 'standing' | 'rows' | 'replies'
  /** For an error: what follows "Could not decide:". It holds no names. */
  cause?: string | ((result: Result) => string)
}

type Kind = KnownFinding['kind']
type Of<K extends Kind> = Extract<KnownFinding, { kind: K }>
type Words = Omit<Notice, 'kind'>
type Entry<K extends Kind> = Placement & { words(finding: Of<K>, origin: Origin): Words }

export const CACHE_REMEDY =
  "Turn the response cache off for these runs, or add the request's `run` or `seed` to its key: copies of one reply are not evidence."
const REFRESH_BASELINE = 'Run the workflow on the base branch (or `passband baseline` there), then re-run this job.'
const MEND_CHECKS = 'Have the target supply the evidence that the checks need, or mend the oracle or its judge.'
const DEPENDABOT_SECRETS =
  "Dependabot's jobs read their secrets from a store of their own. Add the same names under Settings, Secrets and variables, Dependabot, then re-run this job."
const BUDGET = 'the budget ended too soon'

const UNRUN: Record<Of<'no_completed_run'>['cause'], [why: string, remedy: string]> = {
  unrecorded: ['had no line in the recording', 'Add a line with the `case_id` of each, or remove the case.'],
  transient: [
    'never got an answer, even with retries',
    'Re-run the job when the service is back, or lower `target.concurrency` or set `target.rate_limit`.',
  ],
  crash: ['crashed on every run', 'Mend the fault that is shown below.'],
  unrun: ['got no run', 'Re-run the job.'],
}

const ENTRIES: { [K in Kind]: Entry<K> } = {
  violation: {
    place: 'rows',
    words: ({ properties, cases }) => ({
      message: `${listNames(properties)} ${properties.length === 1 ? 'was' : 'were'} violated in ${casesNamed(cases)}.`,
      remedy: 'Mend the behaviour. A violation that is known and accepted for now belongs under `waivers`.',
      case_id: cases[0],
      property: properties[0],
    }),
  },
  floor: {
    place: 'rows',
    words: ({ floors: [first, ...rest] }) => ({
      message: `At ${finePercent(first.rate)}, ${testName(first)} is below its floor of ${code(first.text)}.${more(rest, 'floor was missed', 'floors were missed')}`,
      remedy: 'Mend the failing cases. `passband noise` measures a floor that an unchanged system keeps.',
      ...subjectOf(first),
    }),
  },
  regression: { place: 'rows', words: fall },
  case_regression: { place: 'rows', words: fall },
  metric_regression: {
    place: 'rows',
    words: ({ metrics: [first, ...rest] }) => ({
      message: `${metricSentence(first)}.${more(rest, 'metric moved', 'metrics moved')}`,
      remedy: 'Mend the change, or have a maintainer accept it if the move is intended.',
      slice: first.slice,
    }),
  },
  recheck_violation: {
    words: ({ properties, cases, detail }) => ({
      message: `${listNames(properties)} ${properties.length === 1 ? 'was' : 'were'} violated during the recheck, in ${casesNamed(cases)}.`,
      detail,
      case_id: cases[0],
      property: properties[0],
    }),
  },

  uncompared: {
    cause: 'the change was not compared with its base',
    words: ({ cases, why }, origin) => ({
      message: `The baseline cannot answer for ${casesNamed(cases)}, and neither can the base commit. ${why}`,
      remedy: `${REFRESH_BASELINE} If it is the cases that changed, change them apart from the application. To merge without a comparison, a maintainer can ${howToAccept(origin)}.`,
      case_id: cases[0],
    }),
  },
  uncompared_accepted: {
    place: 'top',
    words: ({ cases, why }) => ({
      message: `A maintainer accepted that nothing was compared in ${casesNamed(cases)}. ${why}`,
    }),
  },
  base_fails_too: {
    cause: 'the base fails today as well',
    words: ({ tests }) => ({
      message: `The pass rate of ${testNames(tests)} is below the baseline, but fresh runs of the base commit are no better. The model may have drifted, or the base's checkout may be running something of this change.`,
      remedy: `${REFRESH_BASELINE} If the base shares no database or service with the change, \`gate.recheck: true\` lets such a change pass.`,
      ...subjectOf(tests[0]),
    }),
  },
  nothing_stored: {
    cause: 'too many cases ended in errors',
    words: ({ unsound }) => ({
      message:
        unsound > 0
          ? `The runs of ${plural(unsound, 'case')} were not stored, because too many ended in error. The baseline has older runs of them, or none.`
          : 'No case has a run to store.',
      remedy: 'Mend the errors, and run this job again.',
    }),
  },
  lost_metric: {
    cause: 'a metric was not measured',
    words: ({ metric, cases }) => ({
      message: `${listNames(cases)} always gave ${code(metric)} on the base, and no longer do.`,
      remedy: 'Have the target supply it again: `gate.metrics` cannot see a change in those cases.',
    }),
  },
  unmeasured_metric: {
    cause: 'a metric was not measured',
    words: ({ metrics }) => ({
      message: `No run gave a number for ${listNames(metrics)}, which \`gate.metrics\` names.`,
      remedy: 'Have the target supply it. For a cost, return `usage.cost_usd` or give the model a price.',
    }),
  },

  no_completed_run: { words: (found) => ofCases(found, ...UNRUN[found.cause]) },
  unavailable: {
    words(found, origin) {
      const accept = found.acceptable ? ` To merge without them, a maintainer can ${howToAccept(origin)}.` : ''
      const remedy = origin.dependabot
        ? DEPENDABOT_SECRETS
        : `Give the job the variables or the recording that they need.${accept}`
      return ofCases(found, 'could not run here', remedy)
    },
  },
  budget_too_small: {
    cause: BUDGET,
    words: (found) =>
      ofCases(
        found,
        'got no run before the budget ended',
        `Raise \`budget\` to cover the ${formatCount(found.needed)} first runs, or give costly cases \`tier: scheduled\`.`,
      ),
  },
  budget_amid_evidence: {
    cause: BUDGET,
    words: ({ tests }) => ({
      message: `The budget ended while the runs so far showed a clear drop in ${testNames(tests)}.`,
      remedy: 'Treat it as a likely regression. To confirm or clear it, raise `budget` and re-run the job.',
      ...subjectOf(tests[0]),
    }),
  },
  unchecked_invariant: {
    cause: checksNotMade,
    words: ({ properties, cases, detail }) => ({
      message: `The blocking ${properties.length === 1 ? 'property' : 'properties'} ${listNames(properties)} could not be checked in ${casesNamed(cases)}.`,
      remedy: 'Mend each cause that is shown. If a model was down, re-run the job when it is back.',
      detail,
      case_id: cases[0],
      property: properties[0],
    }),
  },
  error_rate: { words: erroredRuns },
  errored_runs: { words: erroredRuns },
  check_error_rate: { cause: checksNotMade, words: erroredChecks },
  errored_checks: { words: erroredChecks },
  unchecked_slice: {
    cause: 'too little of a slice could be checked',
    words: ({ tests: [first, ...rest], cases, detail }) => ({
      message: `${formatCount(first.errors)} of ${plural(first.runs, 'check')} of ${testName(first)} ended in error, so a regression there would go unseen.${rest.length > 0 ? ` Likewise ${testNames([rest[0]!, ...rest.slice(1)])}.` : ''}`,
      remedy: MEND_CHECKS,
      detail,
      ...subjectOf(first),
      case_id: cases[0],
    }),
  },
  unchecked_floor: {
    cause: checksNotMade,
    words: ({ names }) => ({
      message: `${plural(names.length, 'floor')} could not be measured, because every check ended in error: in ${listNames([...new Set(names)])}.`,
      remedy: MEND_CHECKS,
    }),
  },
  unrun_excused: {
    place: 'top',
    words: (found) =>
      ofCases(
        found,
        'could not run, and a maintainer accepted that',
        'Nothing is known of them. Read the job on the base branch after the merge.',
      ),
  },

  stale_baseline: {
    place: 'baseline',
    words: ({ tests }) => ({
      message: `The baseline looks stale: fresh runs of both commits did not confirm the drop in ${testNames(tests)}.`,
      remedy: 'Run the workflow on the base branch (or `passband baseline` there) to refresh it.',
    }),
  },
  recheck_failed: {
    place: 'top',
    words: ({ why }) => ({
      message: `The base commit could not be run as it is today, so the comparison with the baseline stands. ${why}`,
    }),
  },
  outdated_baseline: {
    place: 'baseline',
    words: ({ cases, why }) => ({
      message: `The baseline of ${plural(cases.length, 'case')} is older than the base commit, so a difference may come from the commits in between. ${why}`,
      remedy: REFRESH_BASELINE,
    }),
  },
  metric_not_compared: {
    place: 'top',
    words: ({ metrics }) => ({
      message: `The base has no values of ${listNames(metrics)} to compare with.`,
      remedy: 'The next baseline job stores them. Latency is compared only where the base commit runs in the same job.',
    }),
  },
  damaged_runs: {
    words: ({ detail }) => ({
      message:
        'A store of earlier runs could not be read, and none of it was used. That costs runs, and changes no verdict.',
      detail,
    }),
  },
  runs_not_stored: {
    words: ({ detail }) => ({
      message: 'The runs could not be stored, so later jobs will pay for them again.',
      detail,
    }),
  },
  code_made_it: {
    place: 'change',
    words: ({ cases }) => ({
      message: `Given the very responses that the base was given, the outcome differs in ${casesNamed(cases)}. The code made that difference, and not the model.`,
    }),
  },
  volatile_requests: {
    place: 'top',
    words: ({ pattern, detail }) => ({
      message: 'Nothing could be reused, because each request holds a time or a random id.',
      remedy: `If it does not affect the answer, add ${code(`'${pattern}'`)} to ${code('gateway.replay.ignore_patterns')}.`,
      detail,
    }),
  },
  prompt_unreached: {
    place: 'top',
    words: ({ paths }) => ({
      message: `${listNames(paths)} changed, and every case sent the same requests as before: no case reaches that prompt.`,
      remedy: 'Add a case that does.',
    }),
  },
  old_baseline: {
    place: 'baseline',
    words: ({ days, cases }) => ({
      message: `The baseline ${cases === 'all' ? 'is' : `of ${plural(cases, 'case')} is up to`} ${plural(days, 'day')} old, and the provider may have changed since.`,
      remedy: REFRESH_BASELINE,
    }),
  },
  thin_baseline: {
    place: 'baseline',
    words: (found) =>
      fewRuns(found, 'Run the workflow on the base branch until it has them all, or raise `budget` there.'),
  },
  small_baseline: {
    place: 'standing',
    words: (found) =>
      fewRuns(
        found,
        found.recorded
          ? `Record at least ${found.wanted} runs of each case, and make the baseline again.`
          : 'Raise `sampling_policy.baseline_runs`; 20 is the default.',
      ),
  },
  not_compared: {
    words: ({ cases }) => ({
      message: `The rates of ${plural(cases.length, 'case')} were not compared, being new, edited or missing from the baseline: ${listNames(cases)}.`,
      remedy: 'Read their results yourself. The next job on the base branch adds them to the baseline.',
    }),
  },
  fingerprint_changed: {
    place: 'baseline',
    words: (found) => ({
      message: `The fingerprint ${code(found.name)} was ${code(found.before)} in the baseline and ${code(found.now)} now. Unless this change did that, a difference in the rates may be the provider's.`,
      remedy: REFRESH_BASELINE,
    }),
  },
  model_changed: {
    place: 'change',
    words({ before, now, cost_usd: cost }) {
      const shown = (model: string | null): string => (model === null ? "the target's own" : code(model))
      const ratio = cost && cost.before > 0 ? ` (${Number((cost.now / cost.before).toPrecision(2))}×)` : ''
      const price = cost ? ` A run cost ${dollars(cost.before)}, and now costs ${dollars(cost.now)}${ratio}.` : ''
      return { message: `The model changes from ${shown(before)} to ${shown(now)}.${price}` }
    },
  },

  budget_ended: {
    place: 'top',
    words: ({ open }) =>
      open === 'baseline'
        ? {
            message: 'The budget ended before the baseline had all its runs.',
            remedy: 'Later jobs on this branch go on filling it. Raise `budget` to fill it at once.',
          }
        : {
            message: `The budget ended with ${plural(open, 'pass rate')} still in doubt, so a regression there is not ruled out.`,
            remedy: 'Raise `budget`. `passband run --dry-run` shows the runs and the cost.',
          },
  },
  below_min_drop: {
    words: ({ tests, min_drop }) => ({
      message: `The drop in ${testNames(tests)} is more than chance, but smaller than the ${inPoints(min_drop)} that would count.`,
      remedy: 'Small drops add up. Lower `gate.min_drop` if this one should block.',
    }),
  },
  underpowered: {
    place: 'standing',
    words: ({ slices, drop }) => ({
      message: `A drop of ${inPoints(drop)} could go unseen in ${plural(slices.length, 'slice')}: ${listNames(slices)}.`,
      remedy: 'Add cases, or raise `max_runs` and `baseline_runs`. `passband noise` shows how many runs it takes.',
    }),
  },
  cannot_block_alone: {
    place: 'standing',
    words: ({ cases }) => ({
      message: `Despite \`on_regression: block\`, ${listNames(cases)} could fail every run, and that could still be chance.`,
      remedy: 'Raise `max_runs` and `baseline_runs` for such a case, or make its property `blocking`.',
    }),
  },
  cached_runs: {
    place: 'top',
    words: ({ cases, sign }) => ({
      message: `The runs look cached: in ${plural(cases, 'case')} all replies have the same length, and ${sign === 'sped_up' ? 'the repeats came back at once' : 'they varied in the baseline'}.`,
      remedy: CACHE_REMEDY,
    }),
  },

  waiver_expired: {
    words({ waivers }) {
      const names = listNames([...new Set(waivers.map(({ property }) => property))])
      const message =
        waivers.length === 1
          ? `The waiver of ${names} ended on ${waivers[0].until}, and excuses nothing now.`
          : `${plural(waivers.length, 'waiver')} have ended, and excuse nothing now: ${names}.`
      return { message, remedy: 'Remove it from `waivers` if the violation is mended, or else move `until`.' }
    },
  },
  noisy_guard: {
    words: ({ properties: [worst, ...rest], chance }) => ({
      message: `${code(worst)} is violated on this branch, and would block ${finePercent(chance)} of unchanged pull requests that run every case.${rest.length > 0 ? ` ${listNames(rest)} would block some too.` : ''}`,
      remedy: 'Mend the behaviour or the check. Until then, add a waiver, or set `gate.existing_violations: warn`.',
      property: worst,
    }),
  },
  noisy_floors: {
    place: 'standing',
    words: ({ worst, chance }) => ({
      message: `At the baseline's rates, ${finePercent(chance)} of unchanged pull requests would miss a floor, most often that of ${testName(worst)}.`,
      remedy: 'Lower the floor, or raise `runs`. `passband noise` measures a floor that an unchanged system keeps.',
    }),
  },
  floor_not_checked: {
    words: ({ slices }) => ({
      message: `The floor of ${listNames(slices)} was not checked, since only a part of the slice ran.`,
      remedy: 'Select the whole slice with `--slice`.',
    }),
  },
  unenforced_floor: {
    words: ({ properties, cases }) => ({
      message: `If enforced, ${listNames(properties)} would have missed \`require\` in ${casesNamed(cases)}.`,
      remedy: 'Mend those cases, or lower `require`, before removing `enforce: false`.',
    }),
  },
  thin_floor: {
    place: 'top',
    words: ({ floors }) => ({
      message: `The floor of ${testNames(floors)} was judged by its share, on fewer runs than it asks for: ${plural(floors[0].runs, 'run')} for ${code(floors[0].text)}.`,
      remedy: 'Record more runs, or mend the errors that kept runs out of the rate.',
      ...subjectOf(floors[0]),
    }),
  },
  could_not_fail: {
    place: 'standing',
    words({ properties }) {
      const named = properties.slice(0, 5).map(({ id, why }) => `${code(id)} (${idleness(why)})`)
      const rest = properties.length - named.length
      return {
        message: `No run could have failed ${named.join(', ')}${rest > 0 ? ` and ${rest} more` : ''}.`,
        remedy: 'Add a case that puts such a property to the test, or mend its options.',
      }
    },
  },
  fail_together: {
    words: ({ properties, runs, cases }) => ({
      message: `${listNames(properties)} always fail together: on the same ${plural(runs, 'run')}, in ${plural(cases, 'case')}.`,
      remedy:
        'Look for one cause. If they measure the same thing, keep one: each makes a drop in the others harder to see.',
    }),
  },
  failures_in_wording: {
    place: 'replies',
    words: (found) => ({
      message: `${among(found)}, the failing reply has the same figures, dates and tools as one that passed.`,
      remedy:
        '`allowed_variation` permits other wording there: read a pair, and loosen the property if it is too strict.',
    }),
  },
  failures_in_substance: {
    place: 'replies',
    words: (found) => ({
      message: `${among(found)}, the failing reply states other facts or calls other tools than those that passed.`,
      remedy: 'The behaviour has changed, and not just its wording: look at the change before loosening a property.',
    }),
  },
}

const NO_BASELINE: Placement = { place: 'baseline', cause: 'the baseline could not be had' }
const BAD_SHARD: Placement = { cause: 'a shard is missing or unusable' }

/** The notices that come with their own words, and that are not plain warnings. */
const OF_NOTICES: Record<string, Placement> = {
  baseline_lost: NO_BASELINE,
  baseline_not_stored: { cause: 'it could not be saved' },
  baseline_out_of_reach: NO_BASELINE,
  baseline_running: NO_BASELINE,
  baseline_unreachable: NO_BASELINE,
  baseline_unsupported: NO_BASELINE,
  budget_cost_unknown: { cause: 'the budget is in dollars, and the cost is unknown' },
  damaged_baseline: NO_BASELINE,
  endpoint_not_started: { place: 'standing' },
  exact_replay: { place: 'top' },
  expired_baseline: NO_BASELINE,
  foreign_baseline: NO_BASELINE,
  late_tool_call: { cause: 'a tool was called after the reply' },
  not_stored: { place: 'top' },
  nothing_enforced: { place: 'top' },
  other_checkout: { place: 'top' },
  scripted_model: { place: 'standing' },
  shard_damaged: BAD_SHARD,
  shard_mismatch: BAD_SHARD,
  shard_missing: BAD_SHARD,
  untrusted_baseline: NO_BASELINE,
}

const PLACEMENTS = new Map<string | undefined, Placement>(Object.entries({ ...OF_NOTICES, ...ENTRIES }))

/** A stored result may hold a kind that this version does not know. */
export function placementOf(kind: string | undefined): Placement {
  return PLACEMENTS.get(kind) ?? {}
}

/** The decision as `result.json` has it. What was found twice, as by two shards, is said once. */
export function inWords(
  { verdict, reasons, warnings }: Decided,
  origin: Origin = {},
): Pick<Decision, 'verdict' | 'reasons' | 'warnings'> {
  const distinct = <Told extends Notice>(notices: Told[]): Told[] => [
    ...new Map(notices.map((notice) => [notice.message, notice])).values(),
  ]
  return {
    verdict,
    reasons: distinct(reasons.map((reason) => ({ ...noticeOf(reason, origin), verdict: reason.verdict }))),
    warnings: distinct(warnings.map((warning) => noticeOf(warning, origin))),
  }
}

export function howToAccept({ accept_label: label, run_url: url }: Origin): string {
  if (url === undefined && label === undefined) return 'run again with `--accept`'
  return label === undefined
    ? "set the Action's `accept-label`, add that label and re-run"
    : `add the label ${name(label)} and re-run`
}

function noticeOf(finding: JobFinding, origin: Origin): Notice {
  return 'message' in finding ? finding : { kind: finding.kind, ...wordsOf(finding.kind, finding, origin) }
}

function wordsOf<K extends Kind>(kind: K, finding: Of<K>, origin: Origin): Words {
  return ENTRIES[kind].words(finding, origin)
}

function fall({ tests: [worst, ...rest] }: Of<'regression' | 'case_regression'>): Words {
  return {
    message: `The pass rate of ${testName(worst)} fell by ${inPoints(worst.drop)}.${more(rest, 'rate fell', 'rates fell')}`,
    remedy: 'Mend the change, or have a maintainer accept it if the drop is intended.',
    ...subjectOf(worst),
  }
}

function ofCases({ cases, detail }: { cases: readonly string[]; detail?: string }, why: string, remedy: string): Words {
  return { message: `${plural(cases.length, 'case')} ${why}: ${listNames(cases)}.`, remedy, detail, case_id: cases[0] }
}

function erroredRuns(found: Of<'error_rate' | 'errored_runs'>): Words {
  return {
    message: `${formatCount(found.errors)} of ${plural(found.runs, 'run')} ended in error${aboveLimit(found)}: in ${listNames(found.cases)}.`,
    remedy: found.crashed
      ? 'Mend the fault: a crash counts as a failed run.'
      : 'They are left out of the rates. If the service was down, re-run the job; if it was busy, raise `target.retries` or set `target.rate_limit`.',
    detail: found.detail,
    case_id: found.cases[0],
  }
}

function erroredChecks(found: Of<'check_error_rate' | 'errored_checks'>): Words {
  const [{ id, errors, runs }, ...rest] = found.properties
  const others = rest.length > 0 ? ` So did checks of ${listNames(rest.map((row) => row.id))}.` : ''
  return {
    message: `${formatCount(errors)} of ${plural(errors + runs, 'check')} of ${code(id)} ended in error${aboveLimit(found)}.${others}`,
    remedy:
      'Such a check is left out of the rates. Supply the evidence that it needs, or mend the oracle or its judge.',
    detail: found.detail,
    case_id: found.case_id,
    property: id,
  }
}

function aboveLimit({ limit }: { kind: string; limit?: number }): string {
  return limit === undefined ? '' : `, more than the ${finePercent(limit)} that \`gate.max_error_rate\` allows`
}

function checksNotMade({ properties }: Result): string {
  const unchecked = properties.reduce((sum, row) => sum + (row.enforced ? row.errors : 0), 0)
  return `${unchecked > 0 ? plural(unchecked, 'check') : 'a check'} could not be made`
}

function fewRuns({ cases, fewest, wanted }: Of<'thin_baseline' | 'small_baseline'>, remedy: string): Words {
  const message = `The baseline has under ${wanted} runs of ${plural(cases, 'case')} (the fewest is ${fewest}), so small drops go unseen.`
  return { message, remedy }
}

function idleness(why: Idle): string {
  if (why === 'one_run') return 'it had only one run to compare'
  if (why === 'accepts_anything') return 'it accepts any reply'
  return why.uncalled.length === 0 ? 'no tool was called' : `no run called ${listNames(why.uncalled)}`
}

function among({ count, examined }: { count: number; examined: number }): string {
  return `In ${count === examined ? 'all' : formatCount(count)} of the ${examined} cases that fell furthest`
}

function casesNamed(cases: readonly string[]): string {
  return `${plural(cases.length, 'case')}: ${listNames(cases)}`
}

function more({ length }: readonly unknown[], one: string, many: string): string {
  return length > 0 ? ` ${plural(length, `more ${one}`, `more ${many}`)}.` : ''
}

function subjectOf({ slice, case_id, property }: TestName): TestName {
  return { slice, case_id, property }
}

/** "the slice `refunds`", or "`polite` in the case `a`". */
function testName({ slice = ALL, case_id, property }: TestName): string {
  const subject = case_id === undefined ? `the slice ${code(slice)}` : `the case ${code(case_id)}`
  return property === OVERALL ? subject : `${code(property)} in ${subject}`
}

function testNames([first, ...rest]: Some<TestName>): string {
  return testName(first) + (rest.length > 0 ? ` and ${rest.length} more` : '')
}
