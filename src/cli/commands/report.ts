import path from 'node:path'
import { defineCommand } from '../command.ts'
import { describeProblems, shortPath } from '../describe-problems.ts'

const ERROR = 3

export const report = defineCommand({
  name: 'report',
  summary: 'render comment.md, report.html and junit.xml again from a stored result',
  configure: (command) => command.argument('[result]', 'a result.json, or its folder (default: the one in --out)'),
  async run({ args, out, terminal }) {
    const { host, color } = terminal
    const [commands, { renderTerminal }] = await Promise.all([
      import('../../commands/report.ts'),
      import('../../report/terminal.ts'),
    ])
    const { result, unwritten } = await commands.report(args[0] ?? path.join(out, 'result.json'), out, host)
    terminal.printRendered(renderTerminal(result, { color, out: shortPath(out, host.cwd) }))
    if (unwritten.length === 0) return 0
    terminal.complain(describeProblems(unwritten, host.cwd))
    return ERROR
  },
})
