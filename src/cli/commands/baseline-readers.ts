import fs from 'node:fs'
import path from 'node:path'
import { UsageError } from '../../domain/problem.ts'
import { shortPath } from '../describe-problems.ts'
import { defineCommand, type Invocation, named, repeatable } from '../command.ts'

const BASELINE_FLAG = ['--baseline <file>', 'the baseline to read (default: baseline.json in --out)', named] as const

function baselineFileOf({ flags, out, terminal }: Invocation<{ baseline?: string }>): string | undefined {
  if (flags.baseline !== undefined) return path.resolve(terminal.host.cwd, flags.baseline)
  return [path.join(out, 'baseline.json')].find(fs.existsSync)
}

function requireBaseline(invocation: Invocation<{ baseline?: string }>): string {
  const file = baselineFileOf(invocation)
  if (file !== undefined) return file
  throw new UsageError({
    message: 'There is no baseline here.',
    remedy: 'Fetch it with `passband pull`, or make one with `passband baseline`.',
  })
}

export const show = defineCommand<{ baseline?: string; all?: boolean }>({
  name: 'show',
  summary: "print a case's replies on the baseline and in the last job",
  configure: (command) =>
    command
      .argument('<case>', "the case's id")
      .option(...BASELINE_FLAG)
      .option('--all', 'print every reply, whole'),
  async run(invocation) {
    const { args, flags, out, terminal, loadSuite } = invocation
    const { findCase } = await import('../../investigate/find-case.ts')
    const { showCase } = await import('../../commands/show.ts')
    const { id } = findCase(await loadSuite(), args[0]!)
    terminal.print(await showCase(id, out, baselineFileOf(invocation), flags.all ?? false))
    return 0
  },
})

export const history = defineCommand<{ baseline?: string; slice?: string[] }>({
  name: 'history',
  summary: "print each slice's rate and cost by commit, and where one moved",
  configure: (command) =>
    command.option(...BASELINE_FLAG).option('--slice <name>', 'show this slice (repeatable)', repeatable),
  async run(invocation) {
    const file = requireBaseline(invocation)
    const { readBaseline } = await import('../../baseline/baseline-file.ts')
    const { unknownName } = await import('../../files/unknown-name.ts')
    const { describeHistory } = await import('../../report/history.ts')
    const { trend } = readBaseline(file)
    const known = [...new Set(trend.flatMap(({ rates }) => Object.keys(rates)))]
    const unknown = invocation.flags.slice?.find((slice) => !known.includes(slice))
    if (unknown !== undefined) throw new UsageError(unknownName('slice', unknown, known))
    invocation.terminal.print(describeHistory(trend, invocation.flags.slice ?? known))
    return 0
  },
})

export const pull = defineCommand<{ branch?: string; key?: string; workflow?: string[] }>({
  name: 'pull',
  summary: "fetch the base branch's baseline from GitHub",
  configure: (command) =>
    command
      .option('--branch <name>', "the base branch (default: the repository's default branch)", named)
      .option('--key <key>', "the Action's input `key`, if the workflow sets it", named)
      .option(
        '--workflow <file>',
        'a workflow whose baselines count (repeatable; default: those that use Passband)',
        repeatable,
      ),
  async run({ flags, out, terminal, loadSuite }) {
    const { host } = terminal
    const suite = await loadSuite()
    const { pull: fetchBaseline } = await import('../../commands/pull.ts')
    const { inOutFolder } = await import('../../commands/job/out-folder.ts')
    terminal.print(await inOutFolder(out, host, () => fetchBaseline(suite, { ...flags, out }, host)))
    return 0
  },
})

export const suggest = defineCommand<{ baseline?: string }>({
  name: 'suggest',
  summary: "propose properties from the baseline's runs, with no model",
  configure: (command) => command.option(...BASELINE_FLAG),
  async run(invocation) {
    const { out, terminal, loadSuite } = invocation
    const { countsOf, suggest: learn } = await import('../../commands/suggest.ts')
    const { file, suggestions } = await learn(await loadSuite(), requireBaseline(invocation), out, terminal.host)
    const lines = suggestions.map(
      (one) => `${one.isInvariant ? 'invariant' : 'not sure '}  ${one.property.id}: ${countsOf(one)}`,
    )
    terminal.print(`${lines.join('\n')}\n\nReview them in ${shortPath(file, terminal.host.cwd)}.`)
    return 0
  },
})
