import type { Argument, Command, Option } from 'commander'
import { buildProgram } from '../../src/cli/program.ts'
import { section, sentence, splitDefault, table } from './markdown.ts'

const FLAG_COLUMNS = ['argument or flag', 'default', 'meaning']

const EXIT_CODES = [
  ['0', 'The verdict is `pass`, or a command that gives none did its work.'],
  ['1', 'The verdict is `block`.'],
  ['2', 'The suite, a flag or a named file is unusable.'],
  ['3', 'The verdict is `error`, since evidence is missing; or the command could not finish.'],
  ['128 + signal', 'The job was cancelled: 130 for Ctrl+C. Its finished runs are kept for `--resume`.'],
]

export function commandSection(): string {
  const { commands } = buildProgram(async () => {})
  const isCommon = ({ flags }: Option): boolean =>
    commands.every(({ options }) => options.some((one) => one.flags === flags))
  const index = commands.map((command) => [
    `[\`${command.name()}\`](#passband-${command.name()})`,
    sentence(command.description()),
  ])
  return section(
    2,
    'Commands',
    table(['command', 'does'], index),
    'Every command takes `--help`, and these:',
    table(FLAG_COLUMNS, commands[0]!.options.filter(isCommon).map(rowOf)),
    ...commands.map((command) => commandEntry(command, isCommon)),
  )
}

function commandEntry(command: Command, isCommon: (option: Option) => boolean): string {
  const rows = [...command.registeredArguments, ...command.options.filter((option) => !isCommon(option))].map(rowOf)
  return section(
    3,
    `\`passband ${command.name()}\``,
    sentence(command.description()),
    rows.length > 0 && table(FLAG_COLUMNS, rows),
  )
}

function rowOf(part: Argument | Option): string[] {
  const { meaning, fallback } = splitDefault(part.description)
  const isFlag = 'flags' in part
  const name = isFlag ? part.flags : `<${part.name()}${part.variadic ? '...' : ''}>`
  const given = part.defaultValue === undefined ? fallback : `\`${String(part.defaultValue)}\``
  const choices = part.argChoices ? `: ${part.argChoices.map((choice) => `\`${choice}\``).join(' or ')}` : ''
  const isRequired = isFlag ? part.mandatory : part.required
  return [`\`${name}\``, isRequired ? '**required**' : given, sentence(`${meaning}${choices}`)]
}

export function exitCodeSection(): string {
  return section(2, 'Exit codes', table(['code', 'meaning'], EXIT_CODES))
}
