import type { Case } from '../../domain/case.ts'
import type { JsonObject } from '../../domain/json.ts'
import { listNames } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { caseFrom, redactedCase } from '../case-file.ts'
import { isLive } from '../is-live.ts'
import type { Lab } from '../lab.ts'
import { OPT_IN, realToolsIn } from '../real-tools.ts'
import { type Measured, measuredOf, trialsOf } from '../trials.ts'
import { withOnly } from '../with-only.ts'
import { classify, type FailureClass } from './classify.ts'
import { regressionCase } from './regression-case.ts'
import type { Offender } from './screen-traces.ts'

export interface Promotion {
  offender: Offender
  id: string
  failureClass: FailureClass
  /** Redacted. */
  written: JsonObject
  /** What redacted it. */
  redactor: Redactor
  /** For each violated property. Absent if no run could be made, and then a note says why. */
  measured?: Map<string, Measured>
  notes: string[]
}

export interface PromotionOptions {
  id: string
  runs: number
  allowRealTools: boolean
  redactor: Redactor
}

/** Makes a regression case of a trace, and measures how often it fails today. */
export async function promoteTrace(lab: Lab, offender: Offender, options: PromotionOptions): Promise<Promotion> {
  const { suite, host } = lab
  const { id, redactor } = options
  const classes = offender.violations.map(({ property }) => classify(property, offender))
  const failureClass = classes.includes('retrieval') ? 'retrieval' : (classes[0] ?? 'picked')
  const notes = failureClass === 'retrieval' ? ['Its documents are not frozen: retrieval is what it tests.'] : []

  const whole = redactedCase({ ...regressionCase(offender, failureClass, suite), id }, redactor)
  // A property about a later turn would keep the shorter conversation from loading.
  const shorter = endingAtViolation(whole, offender)
  const cut = await caseFrom(suite, shorter, host)
  const written = cut ? shorter : whole
  const testCase = cut ?? (await caseFrom(suite, whole, host))
  const promotion = { offender, id, failureClass, written, redactor, notes }

  if (failureClass === 'picked')
    return { ...promotion, notes: ['It violates no property. Add one that says what a good reply does.'] }

  const obstacle = testCase
    ? obstacleTo(offender, options.allowRealTools)
    : 'It does not load as it is: `passband validate` says why.'
  if (obstacle) notes.push(`Its failure rate was not measured. ${obstacle}`)
  if (obstacle || !testCase || testCase.target.kind === 'recorded') return promotion
  return { ...promotion, measured: await measure(lab, testCase, promotion, options) }
}

function endingAtViolation(written: JsonObject, { violations }: Offender): JsonObject {
  const last = violations.length > 0 ? Math.max(...violations.map(({ outcome }) => outcome.turn ?? Infinity)) : Infinity
  return Array.isArray(written.turns) ? { ...written, turns: written.turns.slice(0, last) } : written
}

/** Sending a production request again must not refund or delete anything a second time. */
export function obstacleTo({ case: testCase, origin, trace }: Offender, allowRealTools: boolean): string | undefined {
  const isRunByGate = origin && isLive(origin)
  if (allowRealTools || isRunByGate || testCase.target.kind === 'recorded') return undefined
  const real = realToolsIn(trace.run, testCase)
  if (real.length === 0) return undefined
  return `The trace calls ${listNames(real)}, which the suite does not simulate, so a run might call the real thing. ${OPT_IN}`
}

async function measure(
  lab: Lab,
  testCase: Case,
  { offender, notes }: Promotion,
  options: PromotionOptions,
): Promise<Promotion['measured']> {
  const properties = offender.violations.map(({ property }) => property)
  const alone = withOnly(testCase, ...properties.map(({ id }) => id))
  const runs = await lab.run(alone, 1)
  const real = options.allowRealTools || offender.origin ? [] : runs.flatMap((run) => realToolsIn(run, testCase))
  if (real.length > 0)
    notes.push(`Measuring stopped at the first run, which called the real ${listNames(real)}. ${OPT_IN}`)
  else runs.push(...(await lab.run(alone, options.runs - 1)))
  const measured = new Map(
    properties.map((property) => [property.id, measuredOf(trialsOf(lab, alone, property, runs))]),
  )
  const all = [...measured.values()]
  if (all.every(({ runs: decided }) => decided === 0)) {
    notes.push(`Its failure rate was not measured. ${all[0]?.evidence ?? 'No run could be made.'}`)
    return undefined
  }
  if (all.every(({ failed }) => failed === 0)) {
    notes.push('The failure did not show again: it is mended, rare, or needs something that the trace did not hold.')
  }
  return measured
}
