import type { Case } from '../../domain/case.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { plural } from '../../domain/text.ts'
import { percent } from '../../report/words/figures.ts'
import { upperBound } from '../../stats/intervals.ts'
import type { Effort, Lab } from '../lab.ts'
import { isAboutRetrieval } from '../written-properties.ts'
import { diagnose } from './diagnose.ts'
import { CAUSES, type Cause, type Diagnosis, type Symptom } from './diagnosis.ts'
import { isUnsettled } from './follow-features.ts'
import type { History } from './read-history.ts'
import { Replays } from './replays.ts'
import { faultIn, symptomsOf } from './symptoms.ts'

export const FEWEST_RUNS = 20
/** A comparison needs this many runs on either side. */
const SIDE_RUNS = 8
const MOST_BATCHES = 5
const MORE_LOOKS = 2

/** `triage.json`. */
export interface Triage {
  format: 1
  case_id: string
  /** That of the first diagnosis. Null if the runs hold no evidence to name one by. */
  cause: Cause | null
  summary: string
  next_step: string
  /** With `none`: a failure rate above this is ruled out, with 95% confidence. */
  ruled_out_rate?: number
  /** The runs of the unchanged case. */
  runs: number
  diagnoses: Diagnosis[]
  effort: Effort
}

export async function triageCase(
  lab: Lab,
  testCase: Case,
  options: { runs: number; history: History },
): Promise<Triage> {
  lab.stage = 'triage'
  const runs =
    testCase.target.kind === 'recorded' ? await lab.recorded(testCase) : await sample(lab, testCase, options.runs)
  const sources = { replays: new Replays(lab, testCase), history: options.history }
  const ranked: { diagnosis: Diagnosis; weight: number; order: number }[] = []
  const symptoms = symptomsOf(lab, testCase, runs)
  for (const symptom of symptoms) {
    const diagnosis = await diagnose(lab, symptom, sources)
    const order = diagnosis.cause ? CAUSES.indexOf(diagnosis.cause) : CAUSES.length
    ranked.push({ diagnosis, order, weight: underlies(symptom, symptoms) ? -1 : weightOf(symptom) })
  }
  const diagnoses = ranked
    .toSorted((a, b) => a.weight - b.weight || a.order - b.order)
    .map(({ diagnosis }) => diagnosis)
  const [lead] = diagnoses
  const conclusion = lead
    ? { cause: lead.cause, summary: lead.summary, next_step: lead.next_step }
    : withoutSymptom(lab, testCase, runs, options.history)
  return { format: 1, case_id: testCase.id, ...conclusion, runs: runs.length, diagnoses, effort: lab.effort }
}

/** Whether retrieval failed in every run in which another property did, so that it is the place to start. */
function underlies({ kind, property, failing }: Symptom, all: Symptom[]): boolean {
  if (kind !== 'failure' || !property?.enforce || !isAboutRetrieval(property)) return false
  return all.some(
    (other) => other.property && other.property !== property && other.failing.every((run) => failing.includes(run)),
  )
}

/** A stray outage must not hide why an enforced property fails. */
function weightOf({ kind, property }: Symptom): number {
  if (property && !property.enforce) return 3
  return { failure: 0, crash: 0, unchecked: 1, transient: 2 }[kind]
}

/** Tops up until failing and passing runs can be compared, and again while a link is suggestive but not significant. */
async function sample(lab: Lab, testCase: Case, first: number): Promise<CheckedRun[]> {
  const runs = await lab.run(testCase, first)
  const any = (test: (symptom: Symptom) => boolean): boolean =>
    !lab.stopped && symptomsOf(lab, testCase, runs).some((symptom) => symptom.kind !== 'transient' && test(symptom))
  const isThin = ({ failing, passing }: Symptom): boolean =>
    passing.length === 0 ? runs.length < 2 * FEWEST_RUNS : Math.min(failing.length, passing.length) < SIDE_RUNS
  while (runs.length < MOST_BATCHES * FEWEST_RUNS && any(isThin)) runs.push(...(await lab.run(testCase, FEWEST_RUNS)))
  for (let look = 0; look < MORE_LOOKS && any((symptom) => isUnsettled(symptom, lab.redactor)); look++) {
    runs.push(...(await lab.run(testCase, 2 * FEWEST_RUNS)))
  }
  return runs
}

function withoutSymptom(
  lab: Lab,
  testCase: Case,
  runs: CheckedRun[],
  history: History,
): Pick<Triage, 'cause' | 'summary' | 'next_step' | 'ruled_out_rate'> {
  const clean = runs.filter((run) => !faultIn(run)).length
  if (clean === 0) {
    const reason = runs[0] ? ` ${lab.redactor.text(faultIn(runs[0])!.message)}` : ''
    return {
      cause: null,
      summary: `No run of the case was completed.${reason}`,
      next_step: 'Run triage again once it can run.',
    }
  }
  const rate = upperBound(0, clean)
  const summary = `Nothing failed in ${plural(clean, 'run')}, which rules out a failure rate above ${percent(rate)} with 95% confidence.`
  if (lab.stopped && clean < FEWEST_RUNS) {
    return {
      cause: null,
      summary,
      next_step: `It takes ${FEWEST_RUNS} runs to call a case healthy. Let triage make them.`,
    }
  }
  const past = 'runs' in history ? history.runs.get(testCase.id) : undefined
  const failedBefore = past?.some(({ failed }) => testCase.properties.some(({ id }) => failed.get(id)))
  const again = failedBefore && 'seed' in history && history.seed !== lab.seed
  const next_step = again
    ? `It failed in the result at hand: \`--seed ${history.seed}\` makes those runs again, and \`--runs 300\` would rule out 1%.`
    : 'A rarer failure needs more runs: `--runs 300` would rule out 1%.'
  return { cause: 'none', summary, next_step, ruled_out_rate: rate }
}
