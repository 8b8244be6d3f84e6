import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import { UsageError, type Problem } from '../domain/problem.ts'
import type { CheckedRun, Fault, Run } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { code, listNames } from '../domain/text.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { openRunner, type Runner } from '../targets/runner.ts'

/** How SDKs and services complain of a key that is missing or empty. */
const NO_CREDENTIALS =
  /api.?key|_(KEY|TOKEN|SECRET|PASSWORD)\b|credential|unauthori[sz]ed|authenticat|\b401\b|illegal header value b'bearer/i

interface Options {
  redactor: Redactor
  record?: boolean
  withoutSecrets?: boolean
}

/**
 * The runner, and the cases that it can really run. A variable that is not set is the user's mistake, except in a job
 * that gets no secrets: there the runs that need one are `unavailable`, and the others go ahead.
 */
export async function openAvailableRunner(
  suite: Suite,
  cases: Case[],
  host: Host,
  options: Options,
): Promise<{ runner: Runner; available: Case[] }> {
  if (!options.withoutSecrets) {
    refuseMissingVariables(cases)
    return { runner: await openRunner(suite, cases, host, options), available: cases }
  }

  const faults = new Map<string, Fault>()
  for (const { id, missing_variables: missing } of cases) {
    if (missing.length > 0)
      faults.set(id, unavailable(`It needs ${listNames([...new Set(missing.map(({ name }) => name))])}`))
  }
  let available = cases.filter(({ id }) => !faults.has(id))
  const runner = await openRunner(suite, available, host, options).catch((error: unknown) => {
    if (!(error instanceof UsageError && NO_CREDENTIALS.test(error.message))) throw error
    for (const { id } of available) faults.set(id, unavailable('The target needs a key to start', error.message))
    available = []
    return openRunner(suite, [], host, options)
  })
  return { runner: withUnavailable(runner, faults), available }
}

function refuseMissingVariables(cases: Case[]): void {
  const problems = new Map<string, Problem>()
  for (const { name, place } of cases.flatMap((testCase) => testCase.missing_variables)) {
    if (problems.has(name)) continue
    problems.set(name, {
      place,
      message: `The variable ${code(name)} is not set, or is empty.`,
      remedy: `Export it, or add it to the step's env: ${name}: \${{ secrets.${name} }}`,
    })
  }
  if (problems.size > 0) throw new UsageError([...problems.values()])
}

/** A run whose judge could not be asked was not checked. Only what it is known to have violated stands. */
export function lackingKey(run: CheckedRun): CheckedRun {
  const outcomes = Object.fromEntries(Object.entries(run.outcomes).filter(([, { status }]) => status === 'fail'))
  return { ...run, outcomes, error: unavailable('A check of this reply needs the key of its model') }
}

function unavailable(need: string, detail?: string): Fault {
  return { kind: 'unavailable', message: `${need}, and this job does not get the repository's secrets.`, detail }
}

function withUnavailable(runner: Runner, faults: Map<string, Fault>): Runner {
  return {
    concurrency: Math.max(1, runner.concurrency),
    lateCalls: runner.lateCalls,
    warnings: () => runner.warnings(),
    close: () => runner.close(),
    async run(planned) {
      const error = faults.get(planned.case.id)
      if (error) return { case_id: planned.case.id, run: planned.run, seed: planned.seed, error }
      const run = await runner.run(planned)
      if (run.error?.kind !== 'crash' || !NO_CREDENTIALS.test(run.error.message)) return run
      return { ...run, error: unavailable('The target needs a key', run.error.message) }
    },
    async *recorded(cases): AsyncIterable<Run> {
      for (const { id } of cases) if (faults.has(id)) yield { case_id: id, run: 1, seed: 0, error: faults.get(id) }
      yield* runner.recorded(cases.filter(({ id }) => !faults.has(id)))
    },
  }
}
