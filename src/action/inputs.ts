import { getInput } from '@actions/core'
import { parseShard, type ShardOptions } from '../commands/shard.ts'
import { type Problem, UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'

const MODES = ['auto', 'check', 'baseline', 'merge', 'comment'] as const
export const COMMENT_POLICIES = ['always', 'on-failure', 'never'] as const
const BOOLEANS = ['true', 'false'] as const

export type Shard = ShardOptions['shard']

/** The inputs of action.yml. */
export interface Inputs {
  config: string
  token: string
  mode: (typeof MODES)[number]
  baselineFile?: string
  baselineWorkflows: string[]
  baselineWaitMs: number
  shard?: Shard
  comment: (typeof COMMENT_POLICIES)[number]
  fail: boolean
  acceptLabel?: string
  workingDirectory: string
  seed?: number
  key?: string
  anchor: boolean
  live: boolean
  blame: boolean
  retentionDays?: number
}

/** Throws a UsageError with every input that is wrong. */
export function readInputs(): Inputs {
  const problems: Problem[] = []
  const text = (name: string): string | undefined => getInput(name) || undefined

  function refuse(name: string, remedy: string): undefined {
    problems.push({ message: `The input ${code(name)} cannot be ${code(getInput(name))}.`, remedy })
  }

  function choice<Choice extends string>(name: string, choices: readonly Choice[]): Choice | undefined {
    const value = text(name)?.toLowerCase()
    if (value === undefined) return undefined
    return choices.find((known) => known === value) ?? refuse(name, `Use one of ${choices.map(code).join(', ')}.`)
  }

  function wholeNumber(name: string, least: number): number | undefined {
    const value = text(name)
    if (value === undefined) return undefined
    const isSound = /^\d{1,15}$/.test(value) && Number(value) >= least
    return isSound ? Number(value) : refuse(name, `Use a whole number from ${least} up.`)
  }

  function shard(): Shard | undefined {
    const value = text('shard')
    if (value === undefined) return undefined
    try {
      return parseShard(value)
    } catch (error) {
      if (!(error instanceof UsageError)) throw error
      problems.push(...error.problems)
      return undefined
    }
  }

  const inputs: Inputs = {
    config: text('config') ?? 'passband.yml',
    token: getInput('github-token'),
    mode: choice('mode', MODES) ?? 'auto',
    baselineFile: text('baseline'),
    baselineWorkflows:
      text('baseline-workflow')
        ?.split(/[\s,]+/)
        .filter(Boolean) ?? [],
    baselineWaitMs: (wholeNumber('baseline-wait-seconds', 0) ?? 300) * 1000,
    shard: shard(),
    comment: choice('comment', COMMENT_POLICIES) ?? 'always',
    fail: choice('fail', BOOLEANS) !== 'false',
    acceptLabel: text('accept-label'),
    workingDirectory: text('working-directory') ?? '.',
    seed: wholeNumber('seed', 0),
    key: text('key'),
    anchor: choice('anchor', BOOLEANS) === 'true',
    live: choice('live', BOOLEANS) === 'true',
    blame: choice('blame', BOOLEANS) === 'true',
    retentionDays: wholeNumber('retention-days', 1),
  }
  if (inputs.shard && (inputs.mode === 'merge' || inputs.mode === 'comment')) {
    problems.push({
      message: `The input ${code('shard')} does not go with ${code(`mode: ${inputs.mode}`)}.`,
      remedy: `Give ${code('shard')} to the matrix job alone.`,
    })
  }
  if (problems.length > 0) throw new UsageError(problems)
  return inputs
}
