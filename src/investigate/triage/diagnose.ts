import { clip, code } from '../../domain/text.ts'
import type { Lab } from '../lab.ts'
import { checkTogether } from '../trials.ts'
import { outcomeIn } from '../outcomes.ts'
import { acrossCases } from './across-cases.ts'
import { compareReplies } from './compare-replies.ts'
import type { Diagnosis, Experiment, Symptom } from './diagnosis.ts'
import { followFeatures } from './follow-features.ts'
import { outageIn } from './outage.ts'
import type { History } from './read-history.ts'
import { checkAgain } from './check-again.ts'
import type { Replays } from './replays.ts'
import { faultIn } from './symptoms.ts'

/** Makes the experiments in the order of their causes, until one finds it. */
export async function diagnose(
  lab: Lab,
  symptom: Symptom,
  sources: { replays: Replays; history: History },
): Promise<Diagnosis> {
  const { kind, property, failing, passing } = symptom
  const { redactor } = lab
  const compared = compareReplies(symptom, redactor)
  const steps = [
    () => checkAgain(lab, symptom),
    () => sources.replays.exact(symptom),
    () => followFeatures('environment', symptom, redactor),
    () => followFeatures('input', symptom, redactor),
    () => acrossCases(lab, symptom, sources.history),
    () => sources.replays.frozen(symptom),
  ]
  const isBlind = kind === 'unchecked' && passing.length === 0
  const outage = outageIn(symptom)
  const experiments = outage ? [outage] : []
  const foundSoFar = (): Experiment['found'] => experiments.at(-1)?.found
  for (const step of isBlind ? steps.slice(0, 1) : steps) {
    if (foundSoFar()) break
    const experiment = await step()
    if (experiment) experiments.push(experiment)
  }
  if (!foundSoFar() && !isBlind) experiments.push(...compared.experiments)

  const found = foundSoFar() ?? {
    cause: null,
    summary: `${code(property?.id ?? '')} could not be checked on any run, so nothing is known of it.`,
    next_step: 'Mend the error above, and run triage again.',
  }
  return {
    symptom: kind,
    property: property?.id,
    failed: failing.length,
    runs: failing.length + passing.length,
    example: clip(redactor.text(exampleOf(lab, symptom) ?? ''), 400) || undefined,
    ...found,
    evidence: experiments
      .filter(({ made }) => made)
      .map(({ name, result, p_value }) => ({ experiment: name, result, p_value })),
    not_made: experiments
      .filter(({ made }) => !made)
      .map(({ name, result }) => ({ experiment: name, reason: redactor.text(result) })),
    variants: compared.variants,
  }
}

function exampleOf(lab: Lab, { case: testCase, property, failing, passing }: Symptom): string | undefined {
  if (!property) return faultIn(failing[0]!)?.message
  if (property.scope === 'case') return checkTogether(lab, testCase, property, [...passing, ...failing]).evidence
  return outcomeIn(failing[0]!, property).evidence
}
