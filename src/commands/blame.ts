import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { parseJson } from '../domain/json.ts'
import type { Blame, Cause, Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { askGit } from '../processes/git-command.ts'
import { fetchCommit, headCommit } from '../processes/git.ts'
import { writeReports } from '../report/write-reports.ts'
import { changeBetween, workingCommit } from './blame/edits.ts'
import { findEdits } from './blame/find-causes.ts'
import { type Symptom, symptomsOf } from './blame/symptoms.ts'
import { BudgetEnded, Trials } from './blame/trials.ts'
import type { JobOptions } from './job.ts'
import { prepare } from './job/prepare.ts'
import { withWork } from './job/run-job.ts'
import { Stores } from './job/stores.ts'

export interface BlameOptions extends Pick<JobOptions, 'out' | 'seed' | 'resume' | 'origin' | 'withoutSecrets'> {
  baseCommit: string
  /** Whether to bisect the commits first. Without it they are one change, and lines are those of the working tree. */
  byCommit: boolean
}

/** Finds what caused the falls in a gate's result, on what the gate left of the budget. Adds that to the reports. */
export async function blame(suite: Suite, gated: Result, options: BlameOptions, host: Host): Promise<Result> {
  const { root, budget } = suite
  const left = {
    runs: budget.runs && budget.runs - gated.runs - (gated.base_runs?.runs ?? 0) + (gated.reuse?.runs ?? 0),
    usd: budget.usd && budget.usd - (gated.spent.cost_usd ?? 0),
    minutes: budget.minutes && budget.minutes - gated.duration_ms / 60_000,
  }
  const asked = { ...options, task: 'blame', selection: { tier: 'scheduled' } } as const
  const job = await prepare('check', { ...suite, budget: left }, asked, host)
  const symptoms = symptomsOf(gated)
  const found: Blame = { causes: [], runs: 0, ended: symptoms.length === 0 ? 'nothing_fell' : undefined }

  return withWork(job, new Stores(job), async (work) => {
    const head = (await headCommit(root))!
    const base = await fetchCommit(options.baseCommit, root, host.remote)
    const range =
      options.byCommit && (await askGit(['rev-list', '--first-parent', '--reverse', `${base}..${head}`], root))
    const commits = range ? range.split('\n') : []
    const states = [...new Set([base, ...commits, await workingCommit(head, root, options.out)])]
    for (const symptom of symptoms) {
      const trials = new Trials(work, symptom)
      let causes: Cause[] = []
      try {
        const ending = await search({ trials, symptom, states, commits, root }, (better) => (causes = better))
        if (causes.length === 0 && !found.ended) Object.assign(found, ending)
      } catch (error) {
        if (!(error instanceof BudgetEnded)) throw error
        found.ended = 'budget'
      } finally {
        await trials.close()
      }
      const isNew = (cause: Cause): boolean =>
        !found.causes.some(
          ({ commit, file, line }) => commit === cause.commit && file === cause.file && line === cause.line,
        )
      found.causes.push(...causes.filter(isNew))
      found.runs += trials.runs
      if (found.ended === 'budget') break
    }
    const result = parseJson(job.writer.stringify({ ...gated, blame: found })) as unknown as Result
    job.writer.json(path.join(options.out, 'blame.json'), { format: 1, seed: job.seed, since: base, ...found })
    await writeReports(result, options.out, job.writer)
    return { value: result, isDone: found.ended !== 'budget' }
  })
}

interface Search {
  trials: Trials
  symptom: Symptom
  /** From the base to the working tree. */
  states: string[]
  /** Those of them that are the user's own commits. */
  commits: string[]
  root: string
}

/** Finds the commit, and then the edits in it. Returns what to say if there is no cause. */
async function search(
  { trials, symptom, states, commits, root }: Search,
  found: (causes: Cause[]) => void,
): Promise<Pick<Blame, 'ended' | 'detail'>> {
  if (states.length < 2) return { ended: 'not_reproduced' }
  const [first, last] = await trials.findFall(states.length - 1, async (state) => states[state]!, symptom)
  const [from, to] = [states[first]!, states[last]!]
  const commit = states.length > 2 && last - first === 1 && commits.includes(to) ? to : undefined
  const named = commit && { commit, subject: await askGit(['log', '-1', '--format=%s', commit], root) }

  const change = await changeBetween(from, to, root)
  // With a commit to name, that much is made sure first. Otherwise it is needed only to tell why nothing was found.
  const proof = named ? await trials.confirm(to, from) : undefined
  if (named && proof) found([{ ...named, of: symptom.name, ...proof }])
  let isFound = proof !== undefined
  if (isFound || !named) {
    await findEdits(trials, change, symptom, (causes) => {
      isFound = true
      found(causes.map((cause) => ({ ...named, ...cause })))
    })
  }
  if (isFound) return {}
  const isReal = await trials.confirm(states.at(-1)!, states[0]!)
  const detail = trials.obstacles.get(states[0]!) ?? trials.obstacles.get(states.at(-1)!)
  return detail ? { ended: 'cannot_run', detail } : { ended: isReal ? 'no_single_cause' : 'not_reproduced' }
}
