import fs from 'node:fs'
import path from 'node:path'
import type { SideComparison } from '../domain/comparison.ts'
import { hashOf } from '../domain/hash.ts'
import type { Host } from '../domain/host.ts'
import { isObject } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { code, listNames } from '../domain/text.ts'
import { standingOf } from '../gate/contest.ts'
import { headCommit, resolveCommit } from '../processes/git.ts'
import { createRedactor } from '../redaction/redactor.ts'
import { secretsIn } from '../redaction/secrets.ts'
import { createWriter, type Writer } from '../redaction/writer.ts'
import { comparisonMarkdown } from '../report/comparison.ts'
import { comparisonPage } from '../report/html/comparison-page.tsx'
import { type Contest, runSides, type Source } from './compare/live.ts'
import { contendersOf } from './compare/of-files.ts'
import { Replies } from './compare/replies.ts'
import { readSides } from './compare/result-files.ts'
import type { JobOptions } from './job.ts'
import { prepare } from './job/prepare.ts'
import { withWork } from './job/run-job.ts'
import { Stores } from './job/stores.ts'

const ALPHA_WITHOUT_SUITE = 0.01

export interface CompareOptions extends Pick<JobOptions, 'out' | 'selection' | 'seed' | 'runs' | 'resume'> {
  /** Called only if a side is no file. */
  loadSuite(this: void): Promise<Suite>
}

/** Holds each side against the first, and writes `comparison.json`, `.md` and `.html`. */
export async function compareSides(names: string[], options: CompareOptions, host: Host): Promise<SideComparison> {
  const twice = names.find((name, index) => names.indexOf(name) < index)
  if (twice !== undefined)
    throw new UsageError({ message: `${code(twice)} is named twice.`, remedy: 'Name each side once.' })
  const isResults = (name: string): boolean => {
    const stats = name === '.' ? undefined : fs.statSync(path.resolve(host.cwd, name), { throwIfNoEntry: false })
    return stats?.isDirectory() ? fs.existsSync(path.resolve(host.cwd, name, 'runs.jsonl')) : stats !== undefined
  }
  const missing = names.find((name) => !isResults(name) && /\.(csv|tsv|xlsx|xml|jsonl?)$/i.test(name))
  if (missing !== undefined)
    throw new UsageError({ place: { file: missing }, message: 'The file does not exist.', remedy: 'Check its path.' })
  const suite = names.every(isResults) ? undefined : await options.loadSuite()
  const sources: Source[] = []
  for (const name of names)
    sources.push(
      ...(isResults(name) ? await readSides(name, path.resolve(host.cwd, name)) : [await sourceOf(name, suite!)]),
    )
  if (sources.length < 2)
    throw new UsageError({
      message: 'There is only one side.',
      remedy: 'Name two or more. Try: passband compare main .',
    })

  const replies = new Replies()
  function finish(
    { contenders, rules }: Contest,
    writer: Writer,
    ran?: Pick<SideComparison, 'seed' | 'budget_ended'>,
  ): SideComparison {
    const sides = contenders.map((side, index) => standingOf(side, index > 0 ? contenders[0] : undefined, rules))
    const comparison: SideComparison = { format: 1, alpha: rules.alpha, budget_ended: false, ...ran, sides }
    const file = path.join(options.out, 'comparison')
    writer.json(`${file}.json`, comparison)
    writer.file(`${file}.md`, comparisonMarkdown(comparison))
    writer.file(`${file}.html`, comparisonPage(comparison, replies.sideBySide(contenders)))
    return comparison
  }

  if (!suite) {
    const files = sources.filter((source) => 'runs' in source)
    const redactor = await createRedactor({ secrets: secretsIn(host.env) })
    const measured = new Set(files.flatMap(({ runs }) => runs.flatMap(({ metrics }) => Object.keys(metrics))))
    const readerOf = (name: string) => (run: RunRecord) =>
      typeof run.metrics[name] === 'number' ? run.metrics[name] : undefined
    const metrics = new Map(Array.from(measured, (name) => [name, readerOf(name)]))
    const rules = { alpha: ALPHA_WITHOUT_SUITE, rivals: files.length - 1, looks: 1, metrics }
    return finish({ contenders: contendersOf(files, redactor, replies), rules }, createWriter(redactor))
  }

  const task = hashOf(['compare', names, sources.map((one) => 'commit' in one && one.commit), suite.written?.variants])
  const job = await prepare('check', suite, { ...options, task, origin: { commit: await headCommit(suite.dir) } }, host)
  return withWork(job, new Stores(job), async (work) => {
    const contest = await runSides(work, sources, replies)
    const ended = work.sides.sampling.meter.ended() !== undefined
    return { value: finish(contest, job.writer, { seed: job.seed, budget_ended: ended }), isDone: !ended }
  })
}

async function sourceOf(name: string, { written, dir }: Suite): Promise<Source> {
  const variants = Object.keys(isObject(written?.variants) ? written.variants : {})
  if (name === '.' || variants.includes(name)) return { name, variant: name !== '.' }
  const commit = await resolveCommit(name, dir)
  if (commit) return { name, commit }
  throw new UsageError({
    message: `There is no variant, git ref or file ${code(name)}.`,
    remedy:
      variants.length > 0
        ? `The variants are ${listNames(variants, 20)}.`
        : 'Check the name, or add it under `variants`.',
  })
}
