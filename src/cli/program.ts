import { Command, CommanderError } from 'commander'
import manifest from '../../package.json' with { type: 'json' }
import { UsageError } from '../domain/problem.ts'
import { invocationOf, type CommandDefinition } from './command.ts'
import { COMMANDS } from './commands/list.ts'
import { describeProblems } from './describe-problems.ts'
import type { Terminal } from './terminal.ts'

const UNUSABLE = 2
const ERROR = 3

/** The commands and their flags. `act` is called for the one that the arguments name. */
export function buildProgram(
  act: (definition: CommandDefinition, command: Command) => Promise<void>,
  write?: Pick<Terminal, 'print' | 'complain'>,
): Command {
  const program = new Command('passband')
    .description('Gates the changes of an LLM application on invariants and on pass rates.')
    .version(manifest.version)
    .addHelpText('after', '\nExit codes: 0 pass, 1 block, 2 unusable suite or flag, 3 error.')
    .exitOverride()
  if (write)
    program.configureOutput({ writeOut: (text) => write.print(text), writeErr: (text) => write.complain(text) })
  for (const definition of COMMANDS) {
    const command = program.command(definition.name).description(definition.summary)
    definition.configure?.(command)
    command
      .option('--config <file>', 'the suite (default: passband.yml)')
      .option('--out <dir>', 'the folder for what is written', '.passband')
      .action(() => act(definition, command))
  }
  return program
}

/** Runs the command that the arguments name, and returns its exit code. */
export async function runProgram(args: string[], terminal: Terminal): Promise<number> {
  let exitCode = 0
  const program = buildProgram(async (definition, command) => {
    exitCode = await definition.run(invocationOf(command, terminal))
  }, terminal)
  try {
    await program.parseAsync(args, { from: 'user' })
    return terminal.cancelled() ?? exitCode
  } catch (error) {
    return explain(error, terminal)
  }
}

function explain(error: unknown, terminal: Terminal): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : UNUSABLE
  const cancelled = terminal.cancelled()
  if (cancelled !== undefined) {
    terminal.complain('Cancelled, with no result.')
    return cancelled
  }
  if (error instanceof UsageError) {
    terminal.complain(describeProblems(error.problems, terminal.host.cwd))
    return UNUSABLE
  }
  terminal.complain(
    `Passband failed. This is a fault of ours: please report it.\n${error instanceof Error ? error.stack : String(error)}`,
  )
  return ERROR
}
