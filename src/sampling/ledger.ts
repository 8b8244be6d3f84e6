import type { Checker } from '../checking/checker.ts'
import type { Case } from '../domain/case.ts'
import type { Finding } from '../domain/excerpt.ts'
import { asText, type Json } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import type { CheckedRun, Outcome, RunRecord, Status } from '../domain/run.ts'
import { emptyTally, type Tally } from '../domain/tally.ts'
import { clip } from '../domain/text.ts'
import { keptApart } from '../redaction/kept-apart.ts'
import type { Replace } from '../redaction/map-texts.ts'
import { redactRun } from '../redaction/redact-run.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { excerptOf, FULL_EXCERPT, type ExcerptSize } from '../traces/excerpt-of.ts'
import { addSpent, NOTHING_SPENT, spentOn, type Spent } from './spend.ts'

/** After this many findings of one property, the rest keep less: `runs.jsonl` has every run in full. */
const FULL_FINDINGS = 100
const BRIEF_EXCERPT: ExcerptSize = { output: 160, text: 80, items: 3 }
const SAMPLE_CHARS = 600
/** A judge that compares a reply with the baseline's must see both whole. */
const COMPARED_SAMPLE_CHARS = 50_000

/** What a job keeps of its runs: each one on disk, and counts and a few examples in memory. */
export interface Ledger {
  tallies: Tally[]
  /** Returns the run as it may be stored: the very same one, if nothing in it is masked. */
  add(testCase: Case, run: CheckedRun, stored?: Pick<RunRecord, 'id' | 'before'>): CheckedRun
  spent(): Spent
  /** Checks the properties that look at all runs of a case. Call it after the last run. */
  checkCases(checker: Pick<Checker, 'checkCase'>): void
}

export function createLedger(
  cases: Case[],
  redactor: Redactor,
  store?: (run: CheckedRun, testCase: Case) => void,
): Ledger {
  const tallies = new Map(cases.map((testCase) => [testCase.id, emptyTally(testCase)]))
  const observations = new Map<Tally, { run: number; values: Record<string, Json> }[]>()
  const findingCounts = new Map<string, number>()
  const replacers = new Map<Tally, Replace>()
  let spent = NOTHING_SPENT
  let completed = false

  function sizeFor(key: string): ExcerptSize {
    const count = (findingCounts.get(key) ?? 0) + 1
    findingCounts.set(key, count)
    return count <= FULL_FINDINGS ? FULL_EXCERPT : BRIEF_EXCERPT
  }

  /** What is observed of a case's runs is compared after it is redacted, since a merge has only the stored values. */
  function replacerOf(tally: Tally): Replace {
    if (!replacers.has(tally)) replacers.set(tally, keptApart(redactor.text))
    return replacers.get(tally)!
  }

  function withGiven(run: CheckedRun, { input, context }: Case): CheckedRun {
    return run.given ? run : { ...run, given: redactor.value({ input, context }) }
  }

  function keepFindings(tally: Tally, run: CheckedRun): void {
    for (const [id, outcome] of Object.entries(run.outcomes)) {
      if (outcome.status === 'pass' || !replaces(tally, id, outcome.status, run)) continue
      const size = sizeFor(id)
      const followUp = run.follow_ups?.[id]
      tally.findings[id] = {
        ...findingOf(outcome, size),
        excerpt: excerptOf(withGiven(run, tally.case), size),
        change: followUp?.change,
        follow_up: followUp && excerptOf(followUp, size),
      }
    }
    if (run.error && run.run < (tally.fault?.run ?? Infinity))
      tally.fault = excerptOf(withGiven(run, tally.case), sizeFor(''))
  }

  return {
    tallies: [...tallies.values()],
    spent: () =>
      completed || spent.calls === 0
        ? spent
        : { calls: spent.calls, tokens: spent.tokens || null, cost_usd: spent.cost_usd || null },
    add(testCase, checked, stored) {
      const tally = tallies.get(testCase.id) as Tally
      const run = redactRun(checked, redactor, checked.observed && replacerOf(tally))
      const spentOnRun = spentOn(run)
      store?.(run.run === 1 ? withGiven(run, testCase) : run, testCase)
      spent = addSpent(spent, spentOnRun)
      completed ||= !run.error
      insertInOrder(tally.runs, recordOf(run, spentOnRun, stored))
      keepFindings(tally, run)
      keepSample(tally, run)
      if (!run.observed) return run
      if (!observations.has(tally)) observations.set(tally, [])
      insertInOrder(observations.get(tally) ?? [], { run: run.run, values: run.observed })
      return run
    },
    checkCases(checker) {
      for (const [tally, runs] of observations) {
        const observed: Record<string, Json[]> = Object.create(null) as Record<string, Json[]>
        for (const [id, value] of runs.flatMap(({ values }) => Object.entries(values)))
          (observed[id] ??= []).push(value)
        for (const [id, outcome] of Object.entries(checker.checkCase(tally.case, observed))) {
          tally.caseOutcomes[id] = outcome.status
          if (outcome.status !== 'pass') tally.findings[id] = findingOf(outcome, sizeFor(id))
        }
      }
    },
  }
}

function insertInOrder<Item extends { run: number }>(items: Item[], item: Item): void {
  items.splice(items.findLastIndex(({ run }) => run < item.run) + 1, 0, item)
}

function recordOf(run: CheckedRun, spent: Spent, stored?: Pick<RunRecord, 'id' | 'before'>): RunRecord {
  const outcomes: Record<string, Status> = {}
  for (const [id, { status }] of Object.entries(run.outcomes)) outcomes[id] = status
  return {
    id: stored?.id,
    before: stored?.before,
    run: run.run,
    outcomes,
    error: run.error?.kind,
    metrics: run.metrics,
    route: run.tool_calls?.map(({ name }) => name),
    fingerprint: run.fingerprint,
    retries: run.retries?.length,
    reused: run.reused,
    spent_usd: run.error || run.reused?.whole ? undefined : (spent.cost_usd ?? undefined),
  }
}

/** A wrong reply explains more than a crash, and a failure more than an error. Ties go to the earlier run. */
function replaces(tally: Tally, id: string, status: Status, run: CheckedRun): boolean {
  const kept = ownValue(tally.findings, id)
  if (!kept) return true
  const rank = (found: Status, crashed: boolean): number => (found === 'fail' ? 0 : 2) + (crashed ? 1 : 0)
  const order = rank(status, run.error !== undefined) - rank(kept.status, kept.excerpt?.error !== undefined)
  return order < 0 || (order === 0 && run.run < (kept.excerpt?.run ?? 0))
}

function findingOf({ status, evidence, expected, observed, detail, turn }: Outcome, size: ExcerptSize): Finding {
  return {
    status: status === 'error' ? 'error' : 'fail',
    evidence: clip(evidence ?? '', FULL_EXCERPT.text),
    expected: expected && clip(expected, size.text),
    observed: observed && clip(observed, size.text),
    detail: detail && clip(detail, size.output),
    turn,
  }
}

/** One reply that passed and one that did not. */
function keepSample(tally: Tally, run: CheckedRun): void {
  if (run.error || run.output === undefined || tally.samples.length === 2) return
  const passed = !tally.case.properties.some(({ id, enforce }) => enforce && run.outcomes[id]?.status === 'fail')
  if (tally.samples[0]?.passed === passed) return
  const isCompared = tally.case.properties.some(({ options }) => options.against === 'baseline')
  tally.samples.push({
    output: clip(asText(run.output), isCompared ? COMPARED_SAMPLE_CHARS : SAMPLE_CHARS),
    passed,
    route: run.tool_calls?.map(({ name }) => name),
  })
}
