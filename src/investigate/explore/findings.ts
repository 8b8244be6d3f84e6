import type { JsonObject } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { freeName } from '../../domain/text.ts'
import { redactedCase } from '../case-file.ts'
import { fisherOneSided } from '../fisher-one-sided.ts'
import { shrinkCase, type Shrunk } from '../shrink/shrink-case.ts'
import { type Measured, measuredOf, type Trial, trialsOf } from '../trials.ts'
import { withOnly } from '../with-only.ts'
import { wordingOf } from '../wording-of.ts'
import { demandsAnswer, withOwnCopy } from '../written-properties.ts'
import type { Expedition, Lead } from './expedition.ts'

const CONFIRMING_RUNS = 10
const LEADS_TRIED = 3
const LEVEL = 0.05

/** The violations of one property under one kind of variation. */
export interface Finding {
  /** The one that stands for them. */
  lead: Lead
  /** The cases in whose variations it was seen. */
  seenIn: string[]
  /** `unchanged`: the case violates it about as often without the variation. `untested`: no runs were left. */
  status: 'confirmed' | 'unconfirmed' | 'unchanged' | 'untested'
  trials: Trial[]
  measured: Measured
  shrunk?: Shrunk
  /** For one that is confirmed or untested. It is redacted. */
  written?: JsonObject
}

/** Groups the leads, confirms each group on fresh runs, and shrinks those that hold up with the runs that are left. */
export async function findingsOf(expedition: Expedition): Promise<Finding[]> {
  const { lab, suite } = expedition
  const groups = new Map<string, Lead[]>()
  for (const lead of expedition.leads) {
    const key = `${lead.property.id}_when_${lead.variation.kind}`
    groups.set(key, [...(groups.get(key) ?? []), lead])
  }

  lab.stage = 'confirming'
  const findings = new Map<string, Finding>()
  for (const [key, leads] of groups) findings.set(key, await confirm(expedition, leads))

  const taken = new Set(suite.cases.map(({ id }) => id))
  const kept = [...findings].filter(([, { status }]) => status === 'confirmed' || status === 'untested')
  for (const [index, [key, finding]] of kept.entries()) {
    const id = freeName(key, taken)
    const runs = Math.floor(lab.runsLeft / (kept.length - index))
    const canShrink = finding.status === 'confirmed' && expedition.isSafe(finding.lead.variation.base.case)
    finding.shrunk = canShrink ? await shrunkOf(expedition, finding, id, runs) : undefined
    const written = finding.shrunk?.written ?? redactedCase(finding.lead.variation.written, lab.redactor)
    finding.written = withoutAnswers(expedition, { ...written, id }, finding.lead)
  }
  return [...findings.values()]
}

async function confirm(expedition: Expedition, leads: Lead[]): Promise<Finding> {
  const seenIn = [...new Set(leads.map(({ variation }) => variation.base.case.id))]
  const attempts: Finding[] = []
  for (const lead of leads.slice(0, LEADS_TRIED)) {
    const trials = await freshTrials(expedition, lead.case, lead.property)
    if (trials.length > 0 && measuredOf(trials).failed === 0)
      trials.push(...(await freshTrials(expedition, lead.case, lead.property)))
    const measured = measuredOf(trials)
    const finding = { lead, seenIn, trials, measured, status: await standingOf(expedition, lead, measured) }
    if (finding.status === 'confirmed') return finding
    attempts.push(finding)
  }
  return attempts[0]!
}

async function standingOf(
  expedition: Expedition,
  { variation, property }: Lead,
  measured: Measured,
): Promise<Finding['status']> {
  if (measured.failed === 0) return measured.runs + measured.errors < CONFIRMING_RUNS ? 'untested' : 'unconfirmed'
  const control = measuredOf(await freshTrials(expedition, variation.base.case, property))
  return control.failed > 0 && fisherOneSided(measured, control).p > LEVEL ? 'unchanged' : 'confirmed'
}

async function freshTrials(expedition: Expedition, testCase: Lead['case'], property: Property): Promise<Trial[]> {
  if (!expedition.isSafe(testCase)) return []
  const alone = withOnly(testCase, property.id)
  const runs = await expedition.lab.run(alone, CONFIRMING_RUNS)
  return trialsOf(expedition.lab, alone, property, runs)
}

async function shrunkOf(
  expedition: Expedition,
  { lead, trials }: Finding,
  id: string,
  runs: number,
): Promise<Shrunk | undefined> {
  const { property, variation } = lead
  // Without the question, a property that looks for its answer would fail for no fault of the application's.
  const question = demandsAnswer(property, expedition.suite) ? wordingOf(variation.base.case)?.text : undefined
  const request = { case: lead.case, property, id, runs, trials, keep: question ? [question] : [] }
  const shrunk = await shrinkCase(expedition.lab, request)
  return 'written' in shrunk && shrunk.after.failed > 0 ? shrunk : undefined
}

/** The suite's properties that look for the old answer would fail this case even after the defect is mended. */
function withoutAnswers({ suite }: Expedition, written: JsonObject, { variation, property }: Lead): JsonObject {
  const general = new Set(suite.properties?.map(({ id }) => id))
  return variation.base.case.properties
    .filter(
      (other) => other.id !== property.id && other.enforce && general.has(other.id) && demandsAnswer(other, suite),
    )
    .reduce((draft, { id }) => withOwnCopy(draft, suite, id, { enforce: false }), written)
}
