import fs from 'node:fs'
import path from 'node:path'
import type { Baseline } from '../domain/baseline.ts'
import { UsageError } from '../domain/problem.ts'
import { relativePath } from '../domain/relative-path.ts'
import type { Result } from '../domain/result.ts'
import type { Changes } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { changesSince, currentBranch, headCommit } from '../processes/git.ts'
import type { JobOptions } from './job.ts'

/** What the command line and the library are asked for. `out` is absolute, and the other paths are as typed. */
interface LocalRequest extends Pick<JobOptions, 'out' | 'seed' | 'runs' | 'record' | 'moveAnchor'> {
  baseline?: string
  cases?: string[]
  slices?: string[]
  changed?: string[]
  since?: string
}

/** The options of a job whose baseline is a file, and whose commit is the checkout's. */
export async function localOptions(
  kind: Result['job'],
  suite: Suite,
  request: LocalRequest,
  cwd: string,
): Promise<JobOptions> {
  const { out, cases, slices, seed, runs, record, moveAnchor } = request
  const [baseline, changes, commit, branch] = await Promise.all([
    baselineOf(request.baseline && path.resolve(cwd, request.baseline), out),
    changesOf(request, suite, cwd),
    headCommit(suite.dir),
    currentBranch(suite.dir),
  ])
  if (kind === 'baseline' && request.baseline === undefined) refuseForeign(baseline, suite, out, cwd)
  // Checking a change is what a pull request does. Anything else may run the scheduled cases too.
  const tier = kind === 'check' && changes ? 'pr' : 'scheduled'
  const selection = { changes, cases, slices, tier } as const
  return { out, selection, baseline, seed, runs, origin: { commit, branch }, record, moveAnchor }
}

/** The named baseline, or else the one in `out`, if it is there. */
async function baselineOf(named: string | undefined, out: string): Promise<Baseline | undefined> {
  const file = named ?? path.join(out, 'baseline.json')
  if (named === undefined && !fs.existsSync(file)) return undefined
  return (await import('../baseline/baseline-file.ts')).readBaseline(file)
}

/** Two suites share the default `--out`, and a baseline job would replace the other's pool unasked. */
function refuseForeign(found: Baseline | undefined, suite: Suite, out: string, cwd: string): void {
  if (!found || found.suite === suite.name) return
  const file = path.join(out, 'baseline.json')
  throw new UsageError({
    place: { file },
    message: `This is the baseline of the suite ${code(found.suite)}, and recording ${code(suite.name)} here would replace it.`,
    remedy: `Give each suite its own ${code('--out')}. If the suite was renamed, add ${code(`--baseline ${relativePath(cwd, file)}`)} once.`,
  })
}

async function changesOf({ changed, since }: LocalRequest, suite: Suite, cwd: string): Promise<Changes | undefined> {
  const named = changed?.map((file) => fromRoot(file, suite.root, cwd))
  if (since === undefined) return named && { paths: named }
  const found = await changesSince(since, suite.dir)
  return 'paths' in found ? { paths: [...found.paths, ...(named ?? [])] } : found
}

/** Git prints paths from the repository's root, and people type them from where they stand: both work. */
function fromRoot(file: string, root: string, cwd: string): string {
  const typed = path.resolve(cwd, file)
  const fromHere = path.isAbsolute(file) || (fs.existsSync(typed) && !fs.existsSync(path.resolve(root, file)))
  return fromHere ? path.relative(root, typed) : file
}
