import fs from 'node:fs'
import path from 'node:path'
import { blame } from '../commands/blame.ts'
import { symptomsOf } from '../commands/blame/symptoms.ts'
import { check } from '../commands/check.ts'
import type { JobOptions } from '../commands/job.ts'
import { editedFile } from '../commands/job/journal.ts'
import { forgetVerdict, inOutFolder } from '../commands/job/out-folder.ts'
import type { Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { plural } from '../domain/text.ts'
import { readResult } from '../report/read-result.ts'
import { blameEnding, causeInWords } from '../report/words/blame.ts'
import type { Invocation } from './command.ts'
import type { JobFlags } from './job-flags.ts'
import { jobOptions } from './job-options.ts'
import { showJob } from './run-job.ts'

/** What fell is known from the last `run --since`, if nothing has changed since. Otherwise the gate runs first. */
export async function runBlame(invocation: Invocation<JobFlags>): Promise<number> {
  const { terminal, out, flags } = invocation
  const { host } = terminal
  const suite = await invocation.loadSuite()
  return inOutFolder(out, host, async () => {
    const options = await jobOptions('check', suite, invocation)
    fs.rmSync(path.join(out, 'blame.json'), { force: true })
    const known = flags.case || flags.slice ? undefined : await lastResult(suite, options)
    let gated = known
    if (!gated) {
      forgetVerdict(out)
      const job = await check(suite, { ...options, selection: { ...options.selection, tier: 'scheduled' } }, host)
      gated = job.result
      if (gated.verdict === 'error' && symptomsOf(gated).length === 0) return showJob(job, suite, invocation)
    }
    const { seed, origin, baseCommit } = options
    const resume = known !== undefined && options.resume
    const found = (
      await blame(suite, gated, { out, seed, origin, resume, baseCommit: baseCommit!, byCommit: true }, host)
    ).blame!
    const causes = found.causes
      .map(causeInWords)
      .map(({ place, diff, effect }) => [place, diff, effect].filter(Boolean).join('\n'))
    terminal.print(
      [...causes, blameEnding(found), `The search made ${plural(found.runs, 'run')}.`].filter(Boolean).join('\n\n'),
    )
    return causes.length === 0 && (found.ended === 'budget' || found.ended === 'cannot_run') ? 3 : 0
  })
}

async function lastResult(suite: Suite, { out, origin }: JobOptions): Promise<Result | undefined> {
  const file = path.join(out, 'result.json')
  const result = fs.existsSync(file) ? readResult(file) : undefined
  const isOfThis =
    result?.suite.name === suite.name &&
    (['commit', 'base_commit'] as const).every((key) => result.origin[key] === origin?.[key])
  if (!isOfThis || symptomsOf(result).length === 0) return undefined
  const ended = Date.parse(result.created_at)
  return (await editedFile(suite, out, ended - result.duration_ms, ended)) ? undefined : result
}
