import { spawnSync } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { lazy } from '../domain/lazy.ts'
import { relativePath } from '../domain/relative-path.ts'
import { gateId } from '../github/artifact-names.ts'
import { createGitHub, type GitHub } from '../github/client.ts'
import { proxyFetch } from '../models/proxy-fetch.ts'
import { childEnv } from '../processes/child-env.ts'
import { findProgram } from '../processes/find-program.ts'
import { repositoryRoot } from '../processes/git.ts'
import { type Inputs, readInputs } from './inputs.ts'
import type { Log } from './log.ts'
import { readTrigger, type Trigger } from './trigger.ts'

export type Runtime = Pick<Host, 'env' | 'runtimeDir' | 'signal'>

/** One use of the Action in a workflow. */
export interface Step {
  inputs: Inputs
  trigger: Trigger
  host: Host
  log: Log
  github: GitHub
  suiteFile: string
  /** The repository's root, which annotations and changed paths name files from. */
  root: string
  gate: string
  /** For the reports. It is outside the checkout, so that no file of a pull request can pass for one. */
  out: string
  /** For downloads. */
  scratch: string
  /** Aborts when the runner cancels the step, or its time is up. */
  cancelled: AbortSignal
  /** From now on that does not abort `host.signal`, so that the step can store what it has. Returns `cancelled`. */
  outliveCancellation(): AbortSignal
}

/** The Node that the workflow set up, which the project's native add-ons were built for, if it is new enough. */
function workflowsNode(runtime: Runtime): string {
  const node = findProgram('node', '.', childEnv(runtime))
  const version = node && spawnSync(node, ['--version'], { encoding: 'utf8' }).stdout
  const [major = 0, minor = 0] = version?.match(/\d+/g)?.map(Number) ?? []
  return node && (major >= 22 || (major === 20 && minor >= 19)) ? node : process.execPath
}

export async function openStep(runtime: Runtime, log: Log): Promise<Step> {
  const inputs = readInputs()
  const trigger = readTrigger(runtime.env)
  const workspace = runtime.env.GITHUB_WORKSPACE ?? process.cwd()
  const { apiUrl, serverUrl, repo } = trigger
  const token = inputs.token || (runtime.env.GITHUB_TOKEN ?? '')
  const ended = new AbortController()
  const end = (): void => ended.abort(runtime.signal.reason)
  runtime.signal.throwIfAborted()
  runtime.signal.addEventListener('abort', end)
  const host: Host = {
    ...runtime,
    signal: ended.signal,
    remote: token ? { url: `${serverUrl}/${repo.owner}/${repo.repo}`, token } : undefined,
    cwd: path.resolve(workspace, inputs.workingDirectory),
    node: lazy(() => workflowsNode(runtime)),
    now: () => new Date(),
    info: (message) => log.info(message),
    warn: (message) => log.warn(message),
    progress: (progress) => log.progress(progress),
  }
  const suiteFile = path.resolve(host.cwd, inputs.config)
  const scratch = fs.mkdtempSync(path.join(runtime.env.RUNNER_TEMP ?? os.tmpdir(), 'passband-'))
  const out = path.join(scratch, 'reports')
  fs.mkdirSync(out)
  return {
    inputs,
    trigger,
    host,
    log,
    github: createGitHub({ token, apiUrl, repo, fetch: proxyFetch(host) }, host),
    suiteFile,
    root: (await repositoryRoot(host.cwd)) ?? workspace,
    gate: gateId(relativePath(workspace, suiteFile), inputs.key),
    out,
    scratch,
    cancelled: runtime.signal,
    outliveCancellation() {
      runtime.signal.removeEventListener('abort', end)
      return runtime.signal
    },
  }
}
