import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import type { Property } from '../domain/property.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { clip, code, freeName, listNames, plural } from '../domain/text.ts'
import { percent } from '../report/words/figures.ts'
import { upperBound } from '../stats/intervals.ts'
import { caseFileText, caseFrom, withMetadata, withRunsFor } from './case-file.ts'
import { findCase, findProperty } from './find-case.ts'
import type { Investigation, InvestigationOptions } from './investigation.ts'
import { budgetRunsOf, type Lab, withLab } from './lab.ts'
import { statusIn } from './outcomes.ts'
import { stopNotice } from './phrases.ts'
import { describeShrunk } from './shrink/describe-shrunk.ts'
import { shrinkCase, type Shrunk } from './shrink/shrink-case.ts'
import { type Measured, measuredOf, trialsOf, unitOf } from './trials.ts'
import { withOnly } from './with-only.ts'
import { requireWritable, writeOutput } from './write-output.ts'
import { isAboutRetrieval } from './written-properties.ts'

const USUAL_BUDGET_RUNS = 2000
const FIRST_RUNS = 20

export interface ShrinkOptions extends InvestigationOptions {
  caseId: string
  /** Default: the one that fails most often. */
  propertyId?: string
}

/** Cuts a failing case down, and writes it as `shrunk.yml`. */
export async function shrink(suite: Suite, options: ShrinkOptions, host: Host): Promise<Investigation> {
  const original = findCase(suite, options.caseId)
  const named = options.propertyId === undefined ? undefined : findProperty(original, options.propertyId)
  requireLive(original)
  requireWritable(options.out)
  const testCase = named ? withOnly(original, named.id) : original
  const budgetRuns = budgetRunsOf(suite, options.budget, USUAL_BUDGET_RUNS)

  return withLab({ suite, cases: [testCase], host }, { seed: options.seed, budgetRuns }, async (lab) => {
    const runs = await lab.run(testCase, Math.min(FIRST_RUNS, Math.ceil(lab.runsLeft / 4)))
    const property = named ?? mostFailing(lab, testCase, runs)
    const id = freeName(`${testCase.id}_shrunk`, new Set(suite.cases.map((other) => other.id)))
    const request = { property, id, triesSuiteTools: true }
    const about = { testCase, property, out: options.out }

    const frozen = await freezeDocuments(lab, testCase, property, runs)
    const ofFrozen = frozen && (await shrinkCase(lab, { ...request, case: frozen }))
    if (ofFrozen && 'written' in ofFrozen) return store(lab, ofFrozen, { ...about, frozen: true })
    const trials = trialsOf(lab, testCase, property, runs)
    const shrunk = await shrinkCase(lab, { ...request, case: testCase, trials })
    if ('written' in shrunk) return store(lab, shrunk, about)
    const lines = [lab.redactor.text(didNotFail(shrunk.before, property)), 'Nothing was written.']
    return { lines, files: [], effort: lab.effort, exitCode: 3 }
  })
}

function requireLive({ id, target, environment, place }: Case): void {
  const { mode = 'live' } = environment
  if (target.kind !== 'recorded' && mode === 'live') return
  const source = target.kind === 'recorded' ? 'has a `recorded` target' : `runs in the mode ${code(mode)}`
  throw new UsageError({
    place,
    message: `The case ${code(id)} ${source}, which cannot answer a changed request.`,
    remedy:
      'Give it a live target and mode. `passband promote` makes such a case from a failed run, with its tools frozen.',
  })
}

function mostFailing(lab: Lab, testCase: Case, runs: CheckedRun[]): Property {
  function weight(property: Property): number {
    const { failed, runs: decided } = measuredOf(trialsOf(lab, testCase, property, runs))
    return failed === 0 ? 0 : failed / decided + Number(property.enforce)
  }
  return testCase.properties.reduce((best, other) => (weight(other) > weight(best) ? other : best))
}

function didNotFail({ runs, errors, evidence }: Measured, property: Property): string {
  const unit = unitOf(property)
  const broken = errors > 0 ? ` ${plural(errors, unit)} ended in error, which is no failure of it: ${evidence}` : ''
  if (runs === 0) return `${code(property.id)} could not be checked.${broken}\n\`passband triage\` looks into errors.`
  const bound = `which rules out a failure rate above ${percent(upperBound(0, runs))}`
  return `${code(property.id)} held in ${runs > 1 ? 'all ' : ''}${plural(runs, unit)}, ${bound}.${broken}`
}

function store(
  lab: Lab,
  shrunk: Shrunk,
  about: { testCase: Case; property: Property; out: string; frozen?: boolean },
): Investigation {
  const { testCase, property } = about
  const { effort, redactor } = lab
  const { before, after, otherFailure } = shrunk
  const origin = `Shrunk from ${code(testCase.id)}${about.frozen ? ', with the documents that a failing run retrieved' : ''}.`
  const summary = [origin, ...describeShrunk(shrunk, property)].map((line) => redactor.text(line))
  const written = withMetadata(withRunsFor(shrunk.written, after, testCase.sampling_policy.runs), 'shrunk', {
    from: testCase.id,
    property: property.id,
    before: { failed: before.failed, runs: before.runs },
    after: { failed: after.failed, runs: after.runs },
    minimal: shrunk.minimal,
    stopped: effort.stopped,
    seed: effort.seed,
  })
  const comment = effort.stopped ? [...summary, stopNotice(effort.stopped)] : summary
  const file = writeOutput(about.out, 'shrunk.yml', caseFileText([{ written, comment }]), lab)

  const quoted = (evidence: string): string => clip(redactor.text(evidence), 300)
  const failure = (label: string, { evidence, failed }: Measured): string[] =>
    evidence && failed > 0 ? [`${label}: ${quoted(evidence)}`] : []
  const lines = [
    ...summary,
    ...failure('The failure before', before),
    ...failure('The failure after', after),
    ...(otherFailure ? [`A smaller case fails in another way, and was not taken: ${quoted(otherFailure)}`] : []),
    ...limitsOf(testCase, shrunk),
  ]
  return { lines, files: [file], effort, exitCode: after.failed > 0 ? 0 : 3 }
}

function limitsOf({ id }: Case, { written, suiteTools: { all, needless } }: Shrunk): string[] {
  const lines: string[] = []
  if (all.length > 0) lines.push(`The suite's own tools apply to every case, and stay: ${listNames(all)}.`)
  if (needless.length > 0) lines.push(`It still fails without ${listNames(needless, needless.length)}.`)
  if (written.id === id) lines.push('It fails only under its old id, so it must replace the original.')
  return lines
}

/**
 * The case with the documents that a failing run retrieved, so that they can be removed. It is `undefined` if there are
 * none, if retrieval is what the property tests, or if the application retrieves its own whatever it is handed.
 */
async function freezeDocuments(
  lab: Lab,
  testCase: Case,
  property: Property,
  runs: CheckedRun[],
): Promise<Case | undefined> {
  const context = runs.find((run) => statusIn(run, property) === 'fail')?.context
  if (testCase.context || !context?.length || isAboutRetrieval(property)) return undefined
  const fewer = context.slice(1)
  const [probe] = await lab.run(withOnly({ ...testCase, context: fewer }), 1)
  const isHeeded =
    probe && !probe.error && (probe.context ?? []).every(({ text }) => fewer.some((given) => given.text === text))
  return isHeeded ? caseFrom(lab.suite, { ...testCase.written, context }, lab.host) : undefined
}
