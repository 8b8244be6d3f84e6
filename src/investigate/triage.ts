import type { Host } from '../domain/host.ts'
import { jsonText } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { code, plural } from '../domain/text.ts'
import { capitalised } from '../report/words/figures.ts'
import { findCase, findProperty } from './find-case.ts'
import type { Investigation, InvestigationOptions } from './investigation.ts'
import { budgetRunsOf, withLab } from './lab.ts'
import { bullets, ofRuns, quoted } from './phrases.ts'
import type { Diagnosis, Variant } from './triage/diagnosis.ts'
import { readHistory } from './triage/read-history.ts'
import { replayCases } from './triage/replays.ts'
import { FEWEST_RUNS, type Triage, triageCase } from './triage/triage-case.ts'
import { withOnly } from './with-only.ts'
import { requireWritable, writeOutput } from './write-output.ts'

/** Enough for every top-up and replay, beyond the first runs. */
const MORE_RUNS = 280

export interface TriageOptions extends InvestigationOptions {
  caseId: string
  /** Default: all of the case's. */
  propertyId?: string
  /** The first runs. */
  runs?: number
  /** A `result.json` or its folder, with `runs.jsonl` beside it. Default: the one in `out`, if it is there. */
  result?: string
}

/** Finds why a case fails, and writes `triage.json`. */
export async function triage(suite: Suite, options: TriageOptions, host: Host): Promise<Investigation> {
  const { propertyId, out, runs = FEWEST_RUNS } = options
  const original = findCase(suite, options.caseId)
  const testCase = propertyId === undefined ? original : withOnly(original, findProperty(original, propertyId).id)
  const history = await readHistory(suite, out, options.result)
  requireWritable(out)
  const cases = [testCase, ...Object.values(replayCases(suite, testCase) ?? {})]
  const budgetRuns = budgetRunsOf(suite, options.budget, runs + MORE_RUNS)

  return withLab({ suite, cases, host }, { seed: options.seed, budgetRuns }, async (lab) => {
    const found = await triageCase(lab, testCase, { runs, history })
    const file = writeOutput(out, 'triage.json', `${jsonText(found, 2)}\n`, lab)
    return { lines: describeTriage(found), files: [file], effort: found.effort, exitCode: found.cause ? 0 : 3 }
  })
}

const MOST_VARIANTS = 6

function describeTriage({ case_id: id, cause, summary, next_step: next, diagnoses }: Triage): string[] {
  const [lead, ...others] = diagnoses
  const opening = [`The cause for ${code(id)}: ${cause ?? 'unknown'}`, summary]
  if (!lead) return [...opening, '', `Next: ${next}`]
  const told = new Set<string>()
  return [
    ...opening,
    ...details(lead, told),
    ...others.flatMap((other) => ['', `Also: ${other.cause ?? 'unknown'}`, other.summary, ...details(other, told)]),
  ]
}

/** An experiment that could be made for no symptom is told once. */
function details(diagnosis: Diagnosis, told: Set<string>): string[] {
  const { cause, evidence, variants, example } = diagnosis
  const notMade = diagnosis.not_made
    .map(({ experiment, reason }) => `${capitalised(experiment)}: ${reason}`)
    .filter((line) => !told.has(line))
  for (const line of notMade) told.add(line)
  return [
    '',
    `${symptomInWords(diagnosis)} in ${ofRuns(diagnosis)}.${example ? ` For example: ${example}` : ''}`,
    ...bullets(
      'Evidence',
      evidence.map(({ experiment, result }) => `${capitalised(experiment)}: ${result}`),
    ),
    ...bullets('Variants', cause === 'product' || cause === 'oracle' ? variantLines(variants) : []),
    ...bullets('Experiments that could not be made', notMade),
    '',
    `Next: ${diagnosis.next_step}`,
  ]
}

function symptomInWords({ symptom, property = '' }: Diagnosis): string {
  if (symptom === 'crash') return 'The target crashed'
  if (symptom === 'transient') return 'A transient fault outlasted its retries'
  return `${code(property)} ${symptom === 'failure' ? 'failed' : 'could not be checked'}`
}

/** The commonest failing variants are shown even if many passing ones are commoner. */
function variantLines(variants: Variant[]): string[] {
  const failing = variants.filter(({ failed }) => failed > 0).slice(0, MOST_VARIANTS / 2)
  const shown = new Set([...new Set([...failing, ...variants])].slice(0, MOST_VARIANTS))
  const lines = variants.filter((variant) => shown.has(variant)).map(variantLine)
  const more = variants.length - shown.size
  return more > 0 ? [...lines, `and ${plural(more, 'rarer variant')}`] : lines
}

function variantLine({ runs, failed, substance, example, passing_example: passed }: Variant): string {
  const examples = passed === undefined ? quoted(example) : `Failed: ${quoted(example)} Passed: ${quoted(passed)}`
  return `${plural(runs, 'run')}, ${failed} failed: ${substance}. ${examples}`
}
