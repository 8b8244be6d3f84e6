import type { Case } from '../../domain/case.ts'
import type { Reason } from '../../domain/decision.ts'
import { hashOf } from '../../domain/hash.ts'
import type { Notice } from '../../domain/notice.ts'
import { isInvariant, type Property } from '../../domain/property.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Suite } from '../../domain/suite.ts'
import { clip, code, plural } from '../../domain/text.ts'
import { percent } from '../../report/words/figures.ts'
import { addSpent, fromUsage, NOTHING_SPENT } from '../../sampling/spend.ts'
import { budgetLeft } from '../job/budget.ts'
import type { Prepared } from '../job/prepare.ts'
import { type Calibrated, type Calibration, verdictOn } from './calibration.ts'
import type { Subject } from './find-property.ts'
import { canFlip, flipsInLabels, measure } from './measure.ts'
import { requireModelVariables, unsetModelVariables } from '../../suite/variables/model-variables.ts'
import { type Labelled, readLabels } from './read-labels.ts'

const MOST_SHOWN = 5

export interface CalibrationPlan {
  /** The properties that will ask a model about their labels. */
  due: { id: string; checks: number }[]
  make(): Promise<Calibrated>
}

/**
 * Plans to measure each selected property that names labels, unless the baseline holds a good calibration of the same
 * oracle, judge, rubric and labels. One that missed is never stored, so it is measured in every job until it is mended.
 */
export async function planCalibration(job: Prepared): Promise<CalibrationPlan> {
  const { suite, options, host } = job
  const calibrated: Calibrated = { reasons: [], warnings: [], spent: NOTHING_SPENT, stored: [] }
  const selected = new Set(job.selection.cases.flatMap(({ properties }) => properties.map(definitionOf)))
  const unmeasured: { property: Property; items: Labelled[]; hash: string }[] = []

  for (const [definition, subject] of subjectsOf(suite)) {
    const { property } = subject
    const { labels, min_agreement: least } = property.calibration!
    const items = await readLabels(labels, subject, suite)
    const hash = hashOf([property.hash, property.turn, items.map(contentOf)])
    const known = options.baseline?.calibrations?.find((one) => one.hash === hash && one.agreed / one.items >= least)
    if (known) calibrated.stored.push(known)
    if (!selected.has(definition)) continue
    if (known) {
      if (known.flips > 0 && isInvariant(property)) calibrated.warnings.push(flipsInLabels(property, known.flips))
    } else if (options.withoutSecrets && unsetModelVariables(suite, property.models ?? [], host).length > 0) {
      tell(calibrated, withoutSecrets(property), property.enforce && options.acceptedBy === undefined)
    } else {
      unmeasured.push({ property, items, hash })
    }
  }
  return {
    due: unmeasured
      .filter(({ property }) => property.models?.length)
      .map(({ property, items }) => ({ id: property.id, checks: items.length * repeatsOf(property) })),
    async make() {
      for (const { property, ...labels } of unmeasured) await remeasure(job, property, labels, calibrated)
      return calibrated
    },
  }
}

/** Only where a flip can block is it worth a second round of calls. */
function repeatsOf(property: Property): number {
  return canFlip(property) && isInvariant(property) ? 2 : 1
}

async function remeasure(
  job: Prepared,
  property: Property,
  { items, hash }: { items: Labelled[]; hash: string },
  calibrated: Calibrated,
): Promise<void> {
  const { suite, host, redactor } = job
  requireModelVariables(suite, property.models ?? [], host)
  const budget = budgetLeft(job, calibrated.spent)
  const repeats = repeatsOf(property)
  const found = await measure({ ...suite, budget }, property, items, { repeats, reorder: false, redactor }, host)
  host.info(`Calibrated ${code(property.id)}: it ${agreesWith(found)}.`)
  if (found.usage) calibrated.spent = addSpent(calibrated.spent, fromUsage(0, found.usage))
  calibrated.warnings.push(...found.warnings)
  const verdict = verdictOn(found)
  if (verdict !== 'pass') return tell(calibrated, { verdict, ...missed(found, property, suite) }, property.enforce)
  const flips = found.self_consistency?.flips ?? 0
  calibrated.stored.push({ hash, items: found.items, agreed: found.agreed, flips })
}

function tell(calibrated: Calibrated, { verdict, ...notice }: Reason, decides: boolean): void {
  if (decides) calibrated.reasons.push({ verdict, ...notice })
  else calibrated.warnings.push(notice)
}

function definitionOf({ id, hash, turn, calibration, severity, enforce }: Property): string {
  return calibration ? JSON.stringify([id, hash, turn, calibration, severity, enforce]) : ''
}

/** Cases that write out the same property share one calibration. */
function subjectsOf(suite: Suite): Map<string, Subject> {
  const subjects = new Map<string, Subject>()
  const add = (property: Property, testCase: Case): void => {
    const definition = definitionOf(property)
    const lendsData = !subjects.has(definition) && !suite.properties?.includes(property)
    subjects.set(definition, { property, case: subjects.get(definition)?.case ?? testCase, lendsData })
  }
  for (const testCase of suite.cases) {
    for (const property of testCase.properties) if (property.calibration) add(property, testCase)
  }
  return subjects
}

function contentOf({ label, runs, original, baseline, case: { input, turns, expected, context } }: Labelled): unknown {
  return { label, runs, original, baseline, input, turns, expected, context }
}

function agreesWith({ agreed, items, agreement }: Calibration): string {
  return `agrees with ${agreed} of ${plural(items, 'label')} (${percent(agreement)})`
}

function missed(found: Calibration, { id, calibration }: Property, suite: Suite): Notice {
  const { false_accusations: accusations, misses, errors, disagreements } = found
  const file = relativePath(suite.dir, calibration!.labels)
  const counts = [plural(accusations, 'false accusation'), plural(misses, 'miss', 'misses'), plural(errors, 'error')]
  const lines = disagreements
    .slice(0, MOST_SHOWN)
    .map(({ line, type, evidence = '' }) => clip(`${file}:${line} ${type.replace('_', ' ')}. ${evidence}`.trim(), 300))
  return {
    kind: 'calibration_missed',
    property: id,
    message: `${code(id)} ${agreesWith(found)} in its calibration, and ${code('min_agreement')} is ${percent(calibration!.min_agreement)}: ${counts.join(', ')}.`,
    remedy: `Run ${code(`passband calibrate ${id}`)}, and mend the oracle or the labels where they differ.`,
    detail: lines.join('\n'),
  }
}

function withoutSecrets({ id }: Property): Reason {
  return {
    verdict: 'error',
    kind: 'calibration_unavailable',
    property: id,
    message: `${code(id)} is due for calibration, which needs a key, and this job gets no secrets.`,
    remedy: 'Run the change from a branch of the repository itself.',
  }
}
