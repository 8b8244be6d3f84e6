import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import type { Json } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { addUsage, type Usage } from '../../domain/reply.ts'
import type { CheckedRun, Outcome } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import type { Reading } from '../../oracles/oracle.ts'
import { type Checker, openChecker } from '../../checking/checker.ts'
import type { CheckItem } from '../../checking/run-checks.ts'
import type { Labelled } from './read-labels.ts'

/** One check of one labelled reply. */
export interface Trial {
  outcome: Outcome
  readings: Reading[]
}

export interface Trials {
  /** In the order of the items. */
  of(items: Labelled[], stage: string): Promise<Trial[]>
  /** What the models have used so far. */
  usage(): Usage | undefined
  close(): Promise<void>
}

const BATCH = 128
/** The budget is looked at between batches. */
const BATCH_UNDER_BUDGET = 8

const UNCHECKED: Outcome = { status: 'error', evidence: 'The oracle gave no outcome.' }
const UNAFFORDABLE: Outcome = { status: 'error', evidence: "The suite's `budget` ended before it was checked." }

/** Checks labelled replies with the gate's own checker, so that what is measured is what a job does. */
export async function openTrials(suite: Suite, property: Property, sample: Case, host: Host): Promise<Trials> {
  const open = new Map<Case, { item: Labelled; readings: Reading[] }>()
  const checker = await openChecker({ ...suite, metrics: {} }, [sample], host, {
    baselineOutput: (testCase) => open.get(testCase)?.item.baseline,
    onReading: (testCase, reading) => open.get(testCase)?.readings.push(reading),
  })
  const { usd = Infinity, minutes = Infinity } = suite.budget
  const deadlineMs = host.now().getTime() + minutes * 60_000
  const batchSize = Math.min(usd, minutes) === Infinity ? BATCH : BATCH_UNDER_BUDGET
  let usage: Usage | undefined

  async function tryBatch(items: Labelled[]): Promise<Trial[]> {
    if ((usage?.cost_usd ?? 0) >= usd || host.now().getTime() > deadlineMs) {
      return items.map(() => ({ outcome: UNAFFORDABLE, readings: [] }))
    }
    open.clear()
    for (const item of items) open.set(item.case, { item, readings: [] })
    const checked = await checker.check(items.flatMap((item) => checkItems(item, property)))
    for (const run of checked) usage = addUsage(usage, run.check_usage)
    return items.map((item) => ({
      outcome: outcomeOf(checked.splice(0, item.runs.length), item.case, property, checker),
      readings: open.get(item.case)!.readings,
    }))
  }

  return {
    async of(items, stage) {
      const trials: Trial[] = []
      while (trials.length < items.length) {
        host.progress({ stage, done: trials.length, planned: items.length })
        trials.push(...(await tryBatch(items.slice(trials.length, trials.length + batchSize))))
      }
      return trials
    },
    usage: () => usage,
    close: () => checker.close(),
  }
}

function checkItems({ case: testCase, runs, original }: Labelled, { id }: Property): CheckItem[] {
  return runs.map((run) => {
    if (!original) return { case: testCase, run }
    return { case: testCase, run: original, followUps: { [id]: { case: testCase, run: { ...run, change: '' } } } }
  })
}

function outcomeOf(runs: CheckedRun[], testCase: Case, { id, scope }: Property, checker: Checker): Outcome {
  const observed = runs.flatMap((run): Json[] => (run.observed ? [run.observed[id]!] : []))
  const outcomes = scope === 'case' ? checker.checkCase(testCase, { [id]: observed }) : runs[0]!.outcomes
  return Object.hasOwn(outcomes, id) ? outcomes[id]! : UNCHECKED
}
