import fs from 'node:fs'
import path from 'node:path'
import { type Command, InvalidArgumentError } from 'commander'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import type { Terminal } from './terminal.ts'

/** The flags that every command takes. */
export interface CommonFlags {
  config?: string
  out: string
}

export interface Invocation<Flags> {
  args: string[]
  flags: Flags & CommonFlags
  terminal: Terminal
  /** `--out`, as an absolute path. */
  out: string
  /** Loads the suite that `--config` names, and masks its secrets from then on. */
  loadSuite(this: void): Promise<Suite>
}

export interface CommandDefinition<Flags = never> {
  name: string
  summary: string
  /** Adds the command's own arguments and flags. */
  configure?(command: Command): unknown
  /** Returns the exit code. Import what it needs in here, so that the other commands start without it. */
  run(invocation: Invocation<Flags>): Promise<number>
}

export function defineCommand<Flags = object>(definition: CommandDefinition<Flags>): CommandDefinition {
  return definition
}

const SUITE_FILES = ['passband.yml', 'passband.yaml', 'passband.json'] as const

export function invocationOf(command: Command, terminal: Terminal): Invocation<never> {
  const flags = command.opts<CommonFlags>()
  const { host } = terminal
  return {
    args: command.args,
    flags: flags as never,
    terminal,
    get out() {
      return outFolder(flags.out, host.cwd)
    },
    async loadSuite() {
      const file =
        flags.config ?? SUITE_FILES.find((name) => fs.existsSync(path.join(host.cwd, name))) ?? SUITE_FILES[0]
      const { loadSuite } = await import('../suite/load-suite.ts')
      const suite = await loadSuite(path.resolve(host.cwd, file), host)
      terminal.addSecrets(suite.secrets)
      return suite
    },
  }
}

/** Parses a flag that may be repeated. */
export function repeatable(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** Parses a flag that names something. An empty one is usually a shell variable that was not set. */
export function named(value: string): string {
  if (value.trim() === '') throw new InvalidArgumentError('It must not be empty.')
  return value
}

/** Parses a flag's whole number. */
export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value)
    const range = most === Number.MAX_SAFE_INTEGER ? `from ${least} up` : `from ${least} to ${most}`
    throw new InvalidArgumentError(`It must be a whole number ${range}.`)
  }
}

/** `--out` as an absolute path. One that can never be a folder is refused, before any run is paid for. */
function outFolder(flag: string, cwd: string): string {
  const out = path.resolve(cwd, flag)
  let existing = out
  while (!fs.existsSync(existing) && path.dirname(existing) !== existing) existing = path.dirname(existing)
  if (!fs.existsSync(existing) || fs.statSync(existing).isDirectory()) return out
  throw new UsageError({
    place: { file: existing },
    message: 'This is a file, and `--out` needs a folder here.',
    remedy: 'Name a folder. It is made if it does not exist.',
  })
}
