import fs from 'node:fs'
import path from 'node:path'
import { Option } from 'commander'
import type { Initialised } from '../../commands/init.ts'
import { formatProblem } from '../../domain/problem.ts'
import { code, listNames } from '../../domain/text.ts'
import { type CommonFlags, defineCommand } from '../command.ts'

interface InitFlags {
  from?: string
  language?: 'node' | 'python'
  action?: string
  workflow: boolean
  yes?: boolean
}

export const init = defineCommand<InitFlags>({
  name: 'init',
  summary: 'write a first suite, its cases and the workflow, and overwrite nothing',
  configure: (command) =>
    command
      .option('--from <file>', 'a dataset to use as the cases, or a promptfoo configuration to convert')
      .addOption(
        new Option('--language <name>', "the application's (default: from its files)").choices(['node', 'python']),
      )
      .option('--action <name>', 'what the workflow uses, as OWNER/passband@v1 (default: where it was installed from)')
      .option('--no-workflow', 'write no workflow')
      .option('--yes', 'ask nothing, even on a terminal'),
  async run({ flags, out, terminal, loadSuite }) {
    const { host } = terminal
    const { language, action, workflow } = flags
    const isAttended = process.stdin.isTTY && process.stdout.isTTY && !host.env.CI && !flags.yes
    const done = await (
      await import('../../commands/init.ts')
    ).init(
      {
        suite: suiteFileOf(flags, host.cwd),
        from: flags.from === undefined ? undefined : path.resolve(host.cwd, flags.from),
        ask: isAttended ? (question) => ask(question, host.signal) : undefined,
        out,
        language,
        action,
        workflow,
      },
      host,
    )
    const show = (file: string): string => path.relative(host.cwd, file) || file
    const files = done.written.map(({ file, action: what }) => `${what.padEnd(8)} ${show(file)}`)
    const notes = done.notes.map((note) => formatProblem(note, show))
    const steps = nextSteps(done, flags, show).map((step, index) => `${index + 1}. ${step}`)
    const sections = [files, notes.length > 0 ? ['Not converted, or not exactly:', ...notes] : [], ['Next:', ...steps]]
    terminal.print(sections.flatMap((lines) => (lines.length > 0 ? [lines.join('\n')] : [])).join('\n\n'))
    if (done.isConverted) await loadSuite()
    return 0
  },
})

function suiteFileOf({ config }: CommonFlags, cwd: string): string {
  const otherwiseNamed = ['passband.yaml', 'passband.json'].find((name) => fs.existsSync(path.join(cwd, name)))
  return path.resolve(cwd, config ?? otherwiseNamed ?? 'passband.yml')
}

async function ask(question: string, signal: AbortSignal): Promise<string> {
  const { createInterface } = await import('node:readline')
  // The terminal keeps its own line editing, so that Ctrl+C stays a signal.
  const lines = createInterface({ input: process.stdin, terminal: false, signal })
  process.stdout.write(question)
  const { value = '' } = (await lines[Symbol.asyncIterator]().next()) as { value?: string }
  lines.close()
  signal.throwIfAborted()
  return value.trim()
}

function nextSteps(done: Initialised, { config }: CommonFlags, show: (file: string) => string): string[] {
  const { target, targetLine, found, variables, workflow, convertible } = done
  const { entry } = found
  const named = config === undefined ? '' : ` --config ${/^[\w./-]+$/.test(config) ? config : `"${config}"`}`
  const steps = [
    variables.length > 0 &&
      `Set ${listNames(variables, Infinity)}${workflow ? ', here and as repository secrets' : ''}.`,
    target &&
      entry &&
      targetLine &&
      `Finish line ${targetLine} of ${show(target)}: ${code(entry.name)} also needs ${listNames(entry.unknown)}.`,
    `Try it: passband run${named}`,
    target &&
      entry &&
      `Check that ${code(entry.name)} in ${entry.file} is what users reach, and replace the cases with your own.`,
    target &&
      !entry &&
      `Call your application in ${show(target)}, at line ${targetLine}, and replace the cases with your own.`,
    target &&
      !done.isConverted &&
      found.datasets[0] &&
      `To use ${found.datasets[0]} as the cases, name it under ${code('cases')}: Passband then shows the mapping to paste.`,
    target &&
      found.tests &&
      `Or gate the tests that you have, with a suite of one line: ${code(`target: { tests: ${found.tests} }`)}.`,
    convertible &&
      `Or delete the new suite, its cases and its target, and convert your tests: passband init --from ${show(convertible)}${named}`,
    workflow?.lacksOwner && `In ${show(workflow.file)}, replace OWNER with the account that hosts Passband.`,
    workflow && `Merge these files into ${code(workflow.branch)}. That push records the baseline for pull requests.`,
    workflow && `Make the job ${code(workflow.job)} a required check.`,
  ]
  return steps.filter((step) => typeof step === 'string')
}
