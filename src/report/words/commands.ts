import type { Result } from '../../domain/result.ts'
import { type Check, spansRuns } from '../digest.ts'

const DEFAULT_CONFIG = 'passband.yml'
const DEFAULT_RUNS = 2
const BARE = /^[\w%+,./:@-]+$/
/** What a report would alter on its way to the reader. */
const NEEDS_ESCAPE = /[\p{C}\u2028\u2029]|##/u

/** The command that makes the case's runs again and, if it fails only sometimes, the one that looks for the cause. */
export function commandsFor(result: Result, check: Check): string[] {
  const { row, counts } = check
  const firstFailure = counts.outcomes.indexOf('f') + 1
  const unstable = firstFailure > 0 && (counts.outcomes.includes('p') || spansRuns(check))
  const lastNeeded = spansRuns(check) ? row.runs : (counts.finding?.excerpt?.run ?? firstFailure)
  const reproduce = reproduceCommand(result, row.id, lastNeeded)
  return unstable ? [reproduce, triageCommand(result, row.id)] : [reproduce]
}

/** Runs from the repository's root. A run that only a top-up or `--runs` made has to be asked for by its number. */
export function reproduceCommand(result: Result, caseId: string, run = 1): string {
  const toppedUp = result.runs > result.projected.runs || result.job === 'baseline'
  const runs = run > (toppedUp ? 1 : DEFAULT_RUNS) ? ` --runs ${run}` : ''
  return `passband run ${flag('case', caseId)} ${flag('seed', String(result.seed))}${runs}${config(result)}`
}

function triageCommand(result: Result, caseId: string): string {
  if (caseId.startsWith('-')) return `passband triage${config(result)} -- ${shellWord(caseId)}`
  return `passband triage ${shellWord(caseId)}${config(result)}`
}

function config({ suite }: Result): string {
  return suite.file === DEFAULT_CONFIG ? '' : ` ${flag('config', suite.file)}`
}

function flag(option: string, value: string): string {
  return `--${option}${value.startsWith('-') ? '=' : ' '}${shellWord(value)}`
}

function shellWord(text: string): string {
  if (BARE.test(text)) return text
  if (!NEEDS_ESCAPE.test(text)) return `'${text.replaceAll("'", String.raw`'\''`)}'`
  return `$'${text.replaceAll(/[^\w ]/gu, hexBytes)}'`
}

function hexBytes(character: string): string {
  return Buffer.from(character).toString('hex').replaceAll(/../g, '\\x$&')
}
