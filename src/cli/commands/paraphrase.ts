import { code, plural } from '../../domain/text.ts'
import { defineCommand, repeatable, wholeNumber } from '../command.ts'
import { shortPath } from '../describe-problems.ts'

interface Flags {
  model: string
  count: number
  case?: string[]
  slice?: string[]
}

export const paraphrase = defineCommand<Flags>({
  name: 'paraphrase',
  summary: 'generate the missing wordings of the relations that take paraphrases from a file',
  configure: (command) =>
    command
      .option('--model <name>', 'the entry of models that writes them', 'judge')
      .option('--count <n>', 'how many for each case', wholeNumber(1, 50), 3)
      .option('--case <id>', 'select this case (repeatable)', repeatable)
      .option('--slice <name>', 'select this slice (repeatable)', repeatable),
  async run({ flags: { model, count, ...named }, terminal, loadSuite }) {
    const { generateParaphrases } = await import('../../commands/paraphrase.ts')
    const { dollars } = await import('../../report/words/figures.ts')
    const { host } = terminal
    const selection = { cases: named.case, slices: named.slice, tier: 'scheduled' } as const
    const { wordings, usage } = await generateParaphrases(await loadSuite(), { selection, model, count }, host)
    for (const { caseId, file, text, status, paraphrases, reason } of wordings) {
      const head = `${code(caseId)} in ${shortPath(file, host.cwd)}: ${reason ?? code(text)}`
      if (status !== 'kept') terminal.print([head, ...paraphrases.map((one) => `  ${code(one)}`)].join('\n'))
    }
    const total = (wanted: string): number => wordings.filter(({ status }) => status === wanted).length
    const cost = usage?.cost_usd === undefined ? '' : `, for ${dollars(usage.cost_usd)}`
    terminal.print(
      `${plural(total('new'), 'wording')} paraphrased${cost}; ${total('kept')} kept, ${total('failed')} failed.`,
    )
    if (total('new') > 0) terminal.print('Read them, delete any that asks something else, and commit the file.')
    return total('failed') > 0 ? 3 : 0
  },
})
