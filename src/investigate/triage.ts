import type { Host } from '../domain/host.ts'
import { jsonText } from '../domain/json.ts'
import type { Suite } from '../domain/suite.ts'
import { findCase, findProperty } from './find-case.ts'
import type { Investigation, InvestigationOptions } from './investigation.ts'
import { budgetRunsOf, withLab } from './lab.ts'
import { describeTriage } from './triage/describe-triage.ts'
import { readHistory } from './triage/read-history.ts'
import { replayCases } from './triage/replays.ts'
import { FEWEST_RUNS, triageCase } from './triage/triage-case.ts'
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
