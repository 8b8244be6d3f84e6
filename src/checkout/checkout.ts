import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { clip, code, listNames } from '../domain/text.ts'
import { FaultError } from '../processes/fault-error.ts'
import { askGit } from '../processes/git-command.ts'
import { differingPaths, fetchCommit } from '../processes/git.ts'
import { runShell } from '../processes/shell.ts'
import { watchFolder } from '../processes/watchdog.ts'
import { changedDependencies } from './dependencies.ts'
import { mirror } from './mirror.ts'
import { hookPython, SharedPythonAltered, withOwnPython } from './python.ts'
import { type Twins, twinsOf } from './twins.ts'
import { buildOutputIn, listUnversioned, type Unversioned } from './unversioned.ts'
import { type WorkflowEdits, workflowEdits } from './workflow-edits.ts'
import { writeCommit } from './write-commit.ts'

export interface CheckoutRequest {
  suite: Pick<Suite, 'root' | 'dir'>
  commit: string
  host: Host
  /** `gate.recheck.setup`: a shell command that installs and builds, in the twin of the suite's folder. */
  setup?: string | undefined
  /** The files alone, to be read: nothing is installed, and the application must not be run there. */
  readOnly?: boolean | undefined
  /** When the job began, in milliseconds. What appeared later, its own runs made. Default: when this process did. */
  since?: number | undefined
}

export interface Checkout {
  usable: true
  /** The twin of the repository's root. Its files may be edited, except for installed dependencies. */
  root: string
  /** For loading the suite and running the application there. */
  host: Host
  /** The twin of a path in the working tree. Any other path is its own twin. */
  at(this: void, file: string): string
  close(): Promise<void>
}

export interface Unusable {
  usable: false
  /** The cause and the remedy. It may quote what `setup` printed, so mask it. */
  why: string
}

interface Survey {
  commit: string
  unversioned: Unversioned
  variables: WorkflowEdits['variables']
}

const SETUP = code('gate.recheck.setup')

/** Whether `openCheckout` would try this commit. It fetches the commit, but writes no file and runs no `setup`. */
export async function inspectCheckout(request: CheckoutRequest): Promise<{ usable: true } | Unusable> {
  try {
    await survey(request)
    return { usable: true }
  } catch (error) {
    return unusable(error, request)
  }
}

/**
 * A second checkout, in a temporary folder, that runs this commit's code and none of the working tree's. Where that
 * cannot be had, it says why: a base that secretly ran the change would clear a real regression.
 */
export async function openCheckout(request: CheckoutRequest): Promise<Checkout | Unusable> {
  const { suite, setup, readOnly } = request
  let remove: (() => void) | undefined
  try {
    const { commit, unversioned, variables } = await survey(request)
    const temporary = request.host.env.RUNNER_TEMP ?? os.tmpdir()
    const folder = fs.realpathSync(fs.mkdtempSync(path.join(temporary, 'passband-checkout-')))
    remove = watchFolder(folder)
    const root = path.join(folder, 'tree', path.basename(suite.root))
    const twins = twinsOf(suite.root, root)
    await writeCommit(commit, suite.root, root, request.host)

    const lent = readOnly ? unversioned.settings : [...unversioned.settings, ...unversioned.installed]
    // A set-up may write into installed files, which hard links would share with the working tree.
    for (const name of lent) await mirror(path.join(suite.root, name), twins, setup === undefined, request.host.signal)

    let host = hostIn(twins, { ...request.host, env: { ...request.host.env, ...variables } })
    if (!readOnly) host = hookPython(host, twins, folder)
    if (!readOnly && setup !== undefined) {
      const cwd = twins.at(suite.dir)
      host = await withOwnPython(host, twins, folder, (own) => runShell(setup, { cwd }, own))
    }
    // Left to itself, `uv run` would install into files that the working tree shares.
    host = { ...host, env: { ...host.env, ...(setup === undefined && { UV_NO_SYNC: '1' }) } }
    return { usable: true, root, host, at: twins.at, close: async () => remove?.() }
  } catch (error) {
    remove?.()
    return unusable(error, request)
  }
}

/** Throws a `UsageError` where the commit cannot be had, or would not be trusted. */
async function survey(request: CheckoutRequest): Promise<Survey> {
  const {
    suite: { root },
    host,
    setup,
    readOnly,
    commit: name,
    since = performance.timeOrigin,
  } = request
  if ((await askGit(['rev-parse', '--git-dir'], root)) === undefined) {
    throw new UsageError({
      message: `Commit ${code(name.slice(0, 12))} cannot be checked out, because git is missing or this is no clone.`,
      remedy: 'Install git before the checkout step.',
    })
  }
  const commit = await fetchCommit(name, root, host.remote)
  const unversioned = await listUnversioned(root)
  const changed = [...(await differingPaths([commit], root)), ...unversioned.untracked]
  const workflow = await workflowEdits({ root, commit, changed }, host.env)
  const found = { commit, unversioned, variables: workflow.variables }
  if (readOnly) return found

  const short = code(commit.slice(0, 7))
  if (workflow.unknown.length > 0) {
    throw new UsageError({
      message: `The change edits how the workflow computes ${listNames(workflow.unknown)}, so ${short} cannot be given the environment that it had.`,
      remedy: `Write the value into the workflow's ${code('env')} as plain text, or merge that edit by itself.`,
    })
  }
  if (setup !== undefined) return found
  const manifests = [...(await changedDependencies({ root, commit, changed }, unversioned)), ...workflow.installing]
  if (manifests.length > 0) {
    throw new UsageError({
      message: `The change edits ${listNames(manifests)}, so what is installed here is not what ${short} would install.`,
      remedy: `Set ${SETUP} to the command that installs the dependencies, such as ${code('npm ci')} or ${code('uv sync')}.`,
    })
  }
  const built = await buildOutputIn({ root, commit, since }, unversioned, host.env)
  if (built.length > 0) {
    throw new UsageError({
      message: `The application may need ${listNames(built)}, which git does not hold and the change may have built.`,
      remedy: `Set ${SETUP} to the command that builds it, or to ${code('"true"')} if it is not needed.`,
    })
  }
  return found
}

function hostIn(twins: Twins, host: Host): Host {
  const env = Object.fromEntries(Object.entries(host.env).map(([name, value]) => [name, value && twins.repoint(value)]))
  return { ...host, cwd: twins.at(host.cwd), env: { ...env, PASSBAND_WORKING_TREE: twins.first } }
}

function unusable(error: unknown, { host, commit }: CheckoutRequest): Unusable {
  host.signal.throwIfAborted()
  if (error instanceof SharedPythonAltered) throw error
  if (error instanceof UsageError) {
    return { usable: false, why: error.problems.map(({ message, remedy }) => `${message} ${remedy}`).join(' ') }
  }
  const short = code(commit.slice(0, 7))
  if (error instanceof FaultError) {
    const lastLines = error.fault.detail?.trim().split('\n').slice(-3).join(' ')
    const printed = lastLines ? ` It printed ${code(lastLines)}.` : ''
    return { usable: false, why: `In the checkout of ${short}, ${error.message}${printed} Mend ${SETUP}.` }
  }
  const cause = code(clip(messageOf(error), 300))
  return { usable: false, why: `Commit ${short} could not be checked out: ${cause}. Mend that, and run again.` }
}
