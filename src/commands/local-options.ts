import fs from 'node:fs'
import path from 'node:path'
import { CHANGE_RUNS_FILE, runsFileOf } from '../baseline/run-store.ts'
import type { Baseline } from '../domain/baseline.ts'
import { UsageError } from '../domain/problem.ts'
import { relativePath } from '../domain/relative-path.ts'
import type { Result } from '../domain/result.ts'
import type { Changes } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { changesSince, currentBranch, headCommit, mergeBaseIn, resolveCommit } from '../processes/git.ts'
import type { JobOptions } from './job.ts'

/** What the command line and the library are asked for. `out` is absolute, and the other paths are as typed. */
interface LocalRequest extends Pick<JobOptions, 'out' | 'seed' | 'runs' | 'record' | 'moveAnchor' | 'resume'> {
  baseline?: string
  cases?: string[]
  slices?: string[]
  changed?: string[]
  since?: string
  live?: boolean
  accept?: boolean
}

/** The options of a job whose baseline is a file, and whose commit is the checkout's. */
export async function localOptions(
  kind: Result['job'],
  suite: Suite,
  request: LocalRequest,
  cwd: string,
): Promise<JobOptions> {
  const { out, cases, slices, seed, runs, record, moveAnchor } = request
  const named = request.baseline && path.resolve(cwd, request.baseline)
  const baselineFile = named ?? path.join(out, 'baseline.json')
  const [baseline, changes, baseCommit, commit, branch] = await Promise.all([
    named || fs.existsSync(baselineFile) ? readBaseline(baselineFile) : undefined,
    changesOf(request, suite, cwd),
    request.since === undefined ? undefined : baseCommitOf(request.since, suite.dir),
    headCommit(suite.dir),
    currentBranch(suite.dir),
  ])
  if (kind === 'baseline' && request.baseline === undefined) refuseForeign(baseline, suite, out, cwd)
  // Checking a change is what a pull request does. Anything else may run the scheduled cases too.
  const tier = kind === 'check' && changes ? 'pr' : 'scheduled'
  const ifThere = (file: string) => async () => (fs.existsSync(file) ? file : undefined)
  return {
    out,
    selection: { changes, cases, slices, tier },
    baseline,
    baselineFile,
    baselineRuns: ifThere(runsFileOf(baselineFile)),
    earlierRuns: kind === 'check' ? ifThere(path.join(out, CHANGE_RUNS_FILE)) : undefined,
    baseCommit: kind === 'check' ? baseCommit : undefined,
    reuse: request.since !== undefined && !request.live,
    resume: request.resume ?? false,
    acceptedBy: request.accept ? '--accept' : undefined,
    seed,
    runs,
    origin: { commit, branch, base_commit: kind === 'check' ? baseCommit : undefined },
    record,
    moveAnchor,
  }
}

async function readBaseline(file: string): Promise<Baseline> {
  return (await import('../baseline/baseline-file.ts')).readBaseline(file)
}

/** A shallow clone may hold no common ancestor. The ref itself is then the nearest thing to a base. */
async function baseCommitOf(ref: string, dir: string): Promise<string | undefined> {
  return (await mergeBaseIn(dir, ref, 'HEAD')) ?? resolveCommit(ref, dir)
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
