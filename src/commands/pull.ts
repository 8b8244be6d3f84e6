import { execFile } from 'node:child_process'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { promisify } from 'node:util'
import { globSync } from 'tinyglobby'
import { BASELINE_FILE, writeBaseline } from '../baseline/baseline-file.ts'
import { runsFileOf } from '../baseline/run-store.ts'
import type { Baseline } from '../domain/baseline.ts'
import { parseJson } from '../domain/json.ts'
import { valueAt } from '../files/entry.ts'
import type { Host } from '../domain/host.ts'
import { UsageError } from '../domain/problem.ts'
import { relativePath } from '../domain/relative-path.ts'
import type { Suite } from '../domain/suite.ts'
import { code, listNames, plural } from '../domain/text.ts'
import { readText } from '../files/read-text.ts'
import { baselineRunsName, gateId } from '../github/artifact-names.ts'
import { downloadBaseline } from './download-baseline.ts'
import { findBaseline } from '../github/baseline/find-baseline.ts'
import { fetchRuns, runsBeside } from '../github/baseline/stored-runs.ts'
import { createGitHub, faultOf, type GitHub, unlessMissing } from '../github/client.ts'
import { proxyFetch } from '../models/proxy-fetch.ts'
import { askGit } from '../processes/git-command.ts'
import { resolveCommit } from '../processes/git.ts'
import { createRedactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { commit as shortCommit } from '../report/words/figures.ts'

const PUBLIC_HOST = 'github.com'
const KEPT_FILE = 'baseline-before-pull.json'

export interface PullOptions {
  out: string
  branch?: string
  key?: string
  /** The workflows whose baselines count. Default: the repository's that use Passband. */
  workflow?: string[]
}

/** Fetches a branch's baseline and its runs into `out`. Returns what to tell. */
export async function pull(suite: Suite, options: PullOptions, host: Host): Promise<string> {
  const github = await connect(suite.root, host)
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-pull-'))
  try {
    return await fetchInto(github, suite, options, scratch)
  } catch (error) {
    host.signal.throwIfAborted()
    if (error instanceof UsageError) throw error
    const remedy = "Check that the token can read the repository's Actions."
    throw new UsageError({ message: `The baseline could not be fetched: ${code(faultOf(error))}.`, remedy })
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true })
  }
}

async function fetchInto(github: GitHub, suite: Suite, options: PullOptions, scratch: string): Promise<string> {
  const { api, repo } = github
  const { root } = suite
  const branch = options.branch ?? (await defaultBranch(root))
  const commit = (await unlessMissing(api.repos.listCommits({ ...repo, sha: branch, per_page: 1 })))?.data[0]?.sha
  if (!commit)
    throw new UsageError({ message: `There is no branch ${code(branch)}.`, remedy: 'Name it with `--branch`.' })

  const workflowFiles: string[] = []
  for (const file of options.workflow ?? gateWorkflows(root))
    if (await unlessMissing(api.actions.getWorkflow({ ...repo, workflow_id: file }))) workflowFiles.push(file)
  if (workflowFiles.length === 0) {
    const remedy = 'Name the file of the one that stores the baseline, such as `--workflow passband.yml`.'
    throw new UsageError({ message: 'GitHub knows no workflow of this repository that uses Passband.', remedy })
  }
  const gate = gateId(relativePath(root, suite.file), options.key)
  const { found, sawExpired } = await findBaseline(github, {
    gate,
    commit,
    branches: [branch],
    workflowFiles,
    load: (artifact) => downloadBaseline(github, artifact, scratch),
  })
  if (!found) {
    throw new UsageError({
      message: `${listNames(workflowFiles)} stored no baseline of this suite for ${code(branch)}${sawExpired ? ' that has not expired' : ''}.`,
      remedy: 'Run the workflow on that branch. If it gives the Action a `key`, give the same with `--key`.',
    })
  }

  const file = path.join(options.out, BASELINE_FILE)
  const artifact = await runsBeside(github, found.artifact.runId, baselineRunsName(gate))
  const runs = artifact && (await fetchRuns(github, artifact, runsFileOf(BASELINE_FILE), scratch))
  const kept = path.join(options.out, KEPT_FILE)
  const isKept = fs.existsSync(file) && !isEarlierStateOf(found.loaded, file)
  if (isKept) fs.renameSync(file, kept)
  if (isKept && fs.existsSync(runsFileOf(file))) fs.renameSync(runsFileOf(file), runsFileOf(kept))
  writeBaseline(file, found.loaded, createWriter(await createRedactor(suite)))
  if (runs) fs.copyFileSync(runs, runsFileOf(file))
  return [
    `Fetched the baseline of ${code(branch)} at ${shortCommit(found.artifact.commit)}: ${plural(found.loaded.cases.size, 'case')}.`,
    !runs && 'Its runs have expired, so it has the outcomes but few replies.',
    isKept && `The one that was here is now ${code(KEPT_FILE)}.`,
  ]
    .filter(Boolean)
    .join(' ')
}

/** A baseline that was made here was paid for, and is not to be lost. */
function isEarlierStateOf({ trend }: Baseline, file: string): boolean {
  const made = valueAt(parseJson(fs.readFileSync(file, 'utf8')), ['created_at'])
  return trend.some(({ created_at: createdAt }) => createdAt === made)
}

async function defaultBranch(root: string): Promise<string> {
  const known = await askGit(['symbolic-ref', '--short', 'refs/remotes/origin/HEAD'], root)
  return known?.replace(/^origin\//, '') ?? ((await resolveCommit('origin/master', root)) ? 'master' : 'main')
}

function gateWorkflows(root: string): string[] {
  const cwd = path.join(root, '.github/workflows')
  return globSync('*.{yml,yaml}', { cwd }).filter((file) =>
    /uses:\s*["']?(\S*passband|\.\/["']?\s*$)/im.test(readText(path.join(cwd, file))),
  )
}

/** As with `gh`, a token in a variable goes only to GitHub itself, or to the server that another variable names. */
async function connect(root: string, host: Host): Promise<GitHub> {
  const { env } = host
  const remotes = await Promise.all(['upstream', 'origin'].map((name) => askGit(['remote', 'get-url', name], root)))
  const [, server = PUBLIC_HOST, slug] =
    /^(?:\w+:\/\/)?(?:[^@/]+@)?([\w.-]+)(?::\d+)?[:/]([^/]+\/[^/]+?)(?:\.git)?\/?$/.exec(remotes.find(Boolean) ?? '') ??
    []
  const [owner, repo] = (env.GH_REPO ?? env.GITHUB_REPOSITORY ?? slug ?? '').split('/').slice(-2)
  if (!owner || !repo)
    throw new UsageError({ message: 'This clone has no remote on GitHub.', remedy: 'Set `GH_REPO` to `owner/name`.' })
  // `github.com-work` and the like are names in an SSH configuration.
  const hostname = env.GH_HOST ?? (/^(ssh\.)?github\.com(-[\w-]+)?$/.test(server) ? PUBLIC_HOST : server)
  const isNamed = hostname === PUBLIC_HOST || env.GH_HOST !== undefined || env.GITHUB_API_URL !== undefined
  const fromGh = (): Promise<string> =>
    promisify(execFile)('gh', ['auth', 'token', '--hostname', hostname], { env }).then(
      ({ stdout }) => stdout.trim(),
      () => '',
    )
  const token = (isNamed && (env.GH_TOKEN || env.GITHUB_TOKEN)) || (await fromGh())
  if (!token) {
    const remedy = `Set ${code('GH_TOKEN')}${isNamed ? '' : ` and ${code('GH_HOST')}`}, or sign in with ${code('gh auth login')}.`
    throw new UsageError({
      message: `There is no token for ${code(hostname)}, and artifacts cannot be read without one.`,
      remedy,
    })
  }
  const ofHost = /^github\.com$|\.ghe\.com$/.test(hostname) ? `https://api.${hostname}` : `https://${hostname}/api/v3`
  return createGitHub(
    { token, apiUrl: env.GITHUB_API_URL ?? ofHost, repo: { owner, repo }, fetch: proxyFetch(host) },
    host,
  )
}
