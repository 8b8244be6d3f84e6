import fs from 'node:fs'
import path from 'node:path'
import { readBaseline } from '../baseline/baseline-file.ts'
import { recordBaseline } from '../commands/baseline.ts'
import { check } from '../commands/check.ts'
import type { JobOptions } from '../commands/job.ts'
import type { Host } from '../domain/host.ts'
import { LIMITS } from '../domain/limits.ts'
import { formatProblem, UsageError } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { code, formatCount } from '../domain/text.ts'
import { currentBranch, headCommit } from '../processes/git.ts'
import { secretMasker, secretsIn } from '../redaction/secrets.ts'
import { loadSuite } from '../suite/load-suite.ts'
import type { RunOptions } from './run-options.ts'

export async function runJob(kind: Result['job'], options: RunOptions, bareHost: Host): Promise<Result> {
  checkWhole('seed', options.seed, 0, Number.MAX_SAFE_INTEGER)
  checkWhole('runs', options.runs, 1, LIMITS.runsPerCase)
  const suite = await loadSuite(options.config ?? 'passband.yml', bareHost)
  const host = masking(bareHost, [...secretsIn(bareHost.env), ...suite.secrets])
  const job = kind === 'check' ? check : recordBaseline
  const { result, unwritten } = await job(suite, await jobOptions(kind, suite, options, host), host)
  for (const problem of unwritten) host.warn(formatProblem(problem))
  return result
}

function checkWhole(name: string, value: number | undefined, least: number, most: number): void {
  if (value === undefined || (Number.isInteger(value) && value >= least && value <= most)) return
  throw new UsageError({
    message: `The option ${code(name)} is ${code(String(value))}.`,
    remedy: `Give a whole number from ${least} to ${formatCount(most)}.`,
  })
}

function masking(host: Host, secrets: string[]): Host {
  const mask = secretMasker(secrets)
  return {
    ...host,
    info: (message) => host.info(mask(message)),
    warn: (message) => host.warn(mask(message)),
  }
}

async function jobOptions(kind: Result['job'], suite: Suite, options: RunOptions, { cwd }: Host): Promise<JobOptions> {
  const { cases, slices, changed, seed, runs } = options
  const out = path.resolve(cwd, options.out ?? '.passband')
  const baseline = path.resolve(cwd, options.baseline ?? path.join(out, 'baseline.json'))
  const [commit, branch] = await Promise.all([headCommit(suite.dir), currentBranch(suite.dir)])
  const tier = kind === 'check' && changed ? 'pr' : 'scheduled'
  return {
    out,
    selection: { changes: changed && { paths: changed }, cases, slices, tier },
    baseline: options.baseline !== undefined || fs.existsSync(baseline) ? readBaseline(baseline) : undefined,
    seed,
    runs,
    origin: { commit, branch },
  }
}
