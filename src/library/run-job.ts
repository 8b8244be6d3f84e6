import path from 'node:path'
import * as z from 'zod'
import { recordBaseline } from '../commands/baseline.ts'
import { check } from '../commands/check.ts'
import { forgetVerdict, inOutFolder } from '../commands/job/out-folder.ts'
import { localOptions } from '../commands/local-options.ts'
import type { Host } from '../domain/host.ts'
import { LIMITS } from '../domain/limits.ts'
import { formatProblem, UsageError } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import { issuesOf } from '../files/zod-issues.ts'
import { secretMasker, secretsIn } from '../redaction/secrets.ts'
import { loadSuite } from '../suite/load-suite.ts'
import type { RunOptions } from './run-options.ts'

/** `runtimeDir` is the bundle's folder. */
export async function runFromOptions(kind: Result['job'], options: RunOptions, runtimeDir: string): Promise<Result> {
  checkOptions(options)
  const bareHost = hostOf(options, runtimeDir)
  const out = path.resolve(bareHost.cwd, options.out ?? '.passband')
  forgetVerdict(out)
  const suite = await loadSuite(options.config ?? 'passband.yml', bareHost)
  const host = masking(bareHost, [...secretsIn(bareHost.env), ...suite.secrets])
  const job = kind === 'check' ? check : recordBaseline
  const { result, unwritten } = await inOutFolder(out, host, async () => {
    forgetVerdict(out)
    return job(suite, await localOptions(kind, suite, { ...options, out }, host.cwd), host)
  })
  for (const problem of unwritten) host.warn(formatProblem(problem))
  return result
}

function hostOf({ cwd = '.', env, signal, onLog, onProgress }: RunOptions, runtimeDir: string): Host {
  return {
    cwd: path.resolve(cwd),
    env: { ...process.env, ...env },
    runtimeDir,
    signal: signal ?? new AbortController().signal,
    now: () => new Date(),
    info: (message) => onLog?.(message, 'info'),
    warn: (message) => onLog?.(message, 'warning'),
    progress: (progress) => onProgress?.(progress),
  }
}

function masking(host: Host, secrets: string[]): Host {
  const mask = secretMasker(secrets)
  return {
    ...host,
    info: (message) => host.info(mask(message)),
    warn: (message) => host.warn(mask(message)),
  }
}

const texts = z.array(z.string())
const callback = z.custom((value) => typeof value === 'function', 'must be a function')

const optionsSchema = z
  .strictObject({
    config: z.string(),
    out: z.string(),
    baseline: z.string(),
    cwd: z.string(),
    cases: texts,
    slices: texts,
    changed: texts,
    since: z.string(),
    live: z.boolean(),
    resume: z.boolean(),
    seed: z.int().min(0),
    runs: z.int().min(1).max(LIMITS.runsPerCase),
    env: z.looseObject({}),
    signal: z.custom((value) => value instanceof AbortSignal, 'must be an `AbortSignal`'),
    onLog: callback,
    onProgress: callback,
  } satisfies Record<keyof RunOptions, z.ZodType>)
  .partial()

/** JavaScript has no compiler to catch a misspelt `baseline`, without which nothing would be compared. */
function checkOptions(options: RunOptions): void {
  const checked = issuesOf(optionsSchema, options, 'options')
  if ('issues' in checked) throw new UsageError(checked.issues.map(({ message, remedy }) => ({ message, remedy })))
}
