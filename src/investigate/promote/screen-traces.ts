import { hashOf } from '../../domain/hash.ts'
import { jsonText } from '../../domain/json.ts'
import { isInvariant, type Property } from '../../domain/property.ts'
import type { CheckedRun, Outcome } from '../../domain/run.ts'
import type { Lab } from '../lab.ts'
import { outcomeIn } from '../outcomes.ts'
import { withOnly } from '../with-only.ts'
import { caseOfTrace, type Setting, type TraceCase } from './case-of-trace.ts'
import type { Trace } from './read-traces.ts'

const BATCH_TRACES = 64
const MOST_NAMES = 20

/** A trace that violates something, or that a person picked. */
export interface Offender extends TraceCase {
  trace: Trace
  violations: { property: Property; outcome: Outcome }[]
  /** Covers what was asked, so that repeats of one request make one case. */
  request: string
  size: number
}

/** What the traces showed of one property. */
interface Screened {
  failed: number
  runs: number
  /** The traces on which it could not be checked, and why for the first. */
  errors: number
  firstError?: string
  names: string[]
  /** The smallest, which make the best cases. */
  offenders: Offender[]
}

export interface Screening {
  traces: number
  /** The traces that do not say what was asked. */
  unasked: number
  byProperty: Map<string, Screened>
  /** The traces that a person named, and that violate nothing. */
  picked: Offender[]
}

/** Checks every trace, and keeps in memory only `most` offenders for each property. */
export async function screenTraces(
  lab: Lab,
  traces: AsyncIterable<Trace>,
  setting: Setting,
  most: number,
): Promise<Screening> {
  const screening: Screening = { traces: 0, unasked: 0, byProperty: new Map(), picked: [] }
  let batch: (TraceCase & { trace: Trace })[] = []

  async function flush(): Promise<void> {
    const items = batch.map((item) => ({ ...item, properties: propertiesFor(item, item.trace, setting) }))
    batch = []
    const fresh = items.filter(({ trace }) => !trace.outcomes)
    const checked = await lab.check(
      fresh.map((item) => ({ case: withOnly(item.case, ...item.properties.map(({ id }) => id)), run: item.trace.run })),
    )
    for (const item of items) {
      const { run, outcomes, line } = item.trace
      const followUps = line.follow_ups as CheckedRun['follow_ups']
      const result = outcomes ? { ...run, outcomes, metrics: {}, follow_ups: followUps } : checked[fresh.indexOf(item)]
      if (result) count(screening, item, result, most, setting.picks)
    }
  }

  for await (const trace of traces) {
    if (lab.stopped) break
    const made = await caseOfTrace(trace, setting)
    if (made) batch.push({ ...made, trace })
    else screening.unasked++
    if (batch.length >= BATCH_TRACES) await flush()
  }
  await flush()
  return screening
}

/** Of a run of the suite, all that is enforced. Of a production trace, the invariants. */
function propertiesFor(
  { case: testCase, origin, unbound }: TraceCase,
  trace: Trace,
  { propertyId }: Setting,
): Property[] {
  const canCheck = ({ id, scope, change }: Property): boolean =>
    scope === 'run' && !unbound.includes(id) && (trace.outcomes ? Object.hasOwn(trace.outcomes, id) : !change)
  const isWanted = (property: Property): boolean =>
    propertyId === undefined ? (origin ? property.enforce : isInvariant(property)) : property.id === propertyId
  return testCase.properties.filter((property) => canCheck(property) && isWanted(property))
}

function screenedFor({ byProperty }: Screening, id: string): Screened {
  if (!byProperty.has(id)) byProperty.set(id, { failed: 0, runs: 0, errors: 0, names: [], offenders: [] })
  return byProperty.get(id)!
}

function count(
  screening: Screening,
  item: TraceCase & { trace: Trace; properties: Property[] },
  run: CheckedRun,
  most: number,
  isPicked = false,
): void {
  screening.traces++
  const outcomes = item.properties.map((property) => ({ property, outcome: outcomeIn(run, property) }))
  const fail = (id: string, reason: string | undefined): void => {
    const screened = screenedFor(screening, id)
    screened.errors++
    screened.firstError ??= reason
  }
  for (const id of item.unbound) fail(id, 'It reads a part of `input` or `expected` that the trace lacks.')
  for (const { property, outcome } of outcomes) {
    if (outcome.status === 'error') fail(property.id, outcome.evidence)
    else screenedFor(screening, property.id).runs++
  }

  const violations = outcomes.filter(({ outcome }) => outcome.status === 'fail')
  const { input, turns } = item.case
  const request = hashOf({ origin: item.origin?.id, input, turns })
  const offender = { ...item, violations, request, size: jsonText(item.trace.line).length }
  if (violations.length === 0 && isPicked && !screening.picked.some((other) => other.request === request))
    screening.picked.push(offender)
  for (const { property } of violations) {
    const screened = screenedFor(screening, property.id)
    screened.failed++
    if (screened.names.length < MOST_NAMES) screened.names.push(item.trace.name)
    if (screened.offenders.some((other) => other.request === request)) continue
    screened.offenders = [...screened.offenders, offender].toSorted((a, b) => a.size - b.size).slice(0, most)
  }
}
