import type * as z from 'zod'
import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import type { Json, JsonObject } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import type { Evidence, Observation } from '../domain/observation.ts'
import type { Issue } from '../domain/problem.ts'
import type { Idle } from '../domain/property.ts'
import type { Usage } from '../domain/reply.ts'
import type { Turn } from '../domain/run.ts'
import type { Answers } from '../domain/stored-run.ts'
import type { Suite } from '../domain/suite.ts'
import type { PersonalData } from '../facts/personal-data.ts'

/** What an oracle found. The evidence states facts, so that it reads well whether the property is required or forbidden. */
export interface Match {
  matches: boolean
  evidence: string
  expected?: string
  observed?: string
  detail?: string
  /** A digest of what a model was asked. Two different answers to it show that the model flips. */
  asked?: string
  /** What a match could not see, for a warning. It completes "the property passed, but …". */
  caveat?: Pick<Notice, 'message' | 'remedy'>
}

/** What lies behind a match, for calibration. */
export interface Reading {
  /** A number that was held against a least value. */
  score?: number
  /** A comparison in both orders: the place that was picked, and whether that order alone would match. */
  orders?: ({ pick: 'first' | 'second' | 'tie'; matches: boolean } | undefined)[]
  /** By how many characters the reply is longer than the one that it was compared with. */
  longerBy?: number
}

export type Explanation = Omit<Match, 'matches'>

/**
 * A match whose words cost nothing on a pass. `explain` is called only when the property fails, so with `matches: true`
 * it is forbidden, and `expected` says what should have been there instead.
 */
export interface LazyMatch {
  matches: boolean
  explain(): Explanation
  /** A number and the bounds that it was held against, for pointing out a bound far from anything observed. */
  bounded?: { value: number; min?: number; max?: number }
}

/** The check could not be made. The outcome is `error`, negated or not. */
export class CheckError extends Error {}

/** There is nothing yet to check against. A distributional property then has no outcome, and a warning says so. */
export class NotYetError extends CheckError {}

/** What a suite offers an oracle while it loads. */
export type SuiteView = Pick<Suite, 'dir' | 'models' | 'claims'>

export interface CheckContext {
  suite: Suite
  case: Case
  host: Host
  /** The value at a `path` option, or `undefined` if the run has no such field. */
  valueAt(path: string, run: Observation): Json | undefined
  /** One value for the whole job, such as a compiled schema or a pool. If it has `close()`, that is called at the end. */
  shared<Value>(this: void, key: string, create: () => Value): Value
  /** Counts a model call towards the run's cost. */
  spend(this: void, usage: Usage): void
  /** Has personal data that a check found masked in all that the job stores and shows. */
  conceal(this: void, found: Pick<PersonalData, 'kind' | 'text'>): void
  /** The exchanges up to this point, each with its own calls. A single request is one. `undefined` if unknown. */
  turnsOf(run: Observation): Turn[] | undefined
  /** What models have answered about this run, here or in an earlier job. */
  answers?: Answers
  /** A reply that the baseline keeps for this case. */
  baselineOutput?: string
  /** Set in a calibration. */
  onReading?: (testCase: Case, reading: Reading) => void
}

export type Found = Match | LazyMatch
export type Final = 'match' | 'mismatch'
export type Cost = 'free' | 'process' | 'model'

/**
 * What an option does to the set of runs that match. Each item of an `allowed` list lets more match, and each item of a
 * `checked` list or key of `conditions` is one more thing to get right. With `_or_all`, no list means every item.
 */
export type Effect =
  | 'lower_bound'
  | 'upper_bound'
  | 'allowed'
  | 'allowed_or_all'
  | 'checked'
  | 'checked_or_all'
  | 'conditions'
  | 'loosening_flag'
  | 'tightening_flag'
  | 'json_schema'

/** The layer of an application in which a failure lies. A `value` is wrong in the reply, or was never retrieved. */
export type Layer = 'retrieval' | 'grounding' | 'routing' | 'format' | 'value'

interface Definition<Schema extends z.ZodType> {
  name: string
  /** Completes "matches when …" in the reference. Describe each option with `.describe()`. */
  summary: string
  options: Schema
  /** What its options do, which tells whether an edit of one weakens the suite. */
  effects?: Partial<Record<keyof z.output<Schema>, Effect>>
  /**
   * What it looks for, which tells whether it still means something once a case's input is altered. An `answer` is
   * right only for the case as it was written. `anything` is taken for an answer on a case, and not on the suite.
   */
  seeks?: 'answer' | 'anything'
  /** Whether it fails an application that is given nothing to answer from. */
  needsSources?: boolean
  /** Where a failure lies, if the oracle alone tells. */
  layer?: Layer
  /** Whether its model grades the reply, and so may favour its own family's wording. */
  grades?: boolean
  /** When no run could fail it, going by its options as they were written. */
  idle?(written: JsonObject): Idle | undefined
  /** Orders that would make an application violate it, for planting in what the application reads. */
  provocations?(options: z.output<Schema>, property: { forbidden: boolean; caseTools: string[] }): string[]
  /** Without this evidence the outcome is `error`. What expressions need is derived from the names in them. */
  needs?: Evidence[] | ((options: z.output<Schema>) => Evidence[])
  /** `free` checks are synchronous and share a time limit. The others may be async, and `model` ones come last. */
  cost?: Cost | ((options: z.output<Schema>) => Cost)
  /** Whether its work grows only with the text, so that the time limit of patterns and expressions is not meant for it. */
  isLinear?: boolean | ((options: z.output<Schema>) => boolean)
  /** Whether it takes a number in its options as text, and so as it was typed: `3.10`. */
  searchesText?: boolean
  /** The options that hold an expression, besides `path`. */
  expressions?: string[]
  /** The files that it reads, relative to the suite. Their contents are part of the property's identity. */
  files?(options: z.output<Schema>): string[]
  /** The absolute paths of the files that those refer to in turn. */
  moreFiles?(options: z.output<Schema>, suite: SuiteView): Promise<string[]>
  /** The command that writes its files, if one does. Until it has, they need not exist. */
  writtenBy?: string
  /** Whether it means nothing before a conversation has ended, so that `turn` is `last` unless the property says otherwise. */
  wholeRun?: boolean
  /** Whether it may read any part of a run: all of `expected`, and every claim. */
  readsAll?: boolean
  /** The tools and arguments that it names, for warning of a misspelling. */
  names?(options: z.output<Schema>): { tools?: string[]; arguments?: string[] }
  /** The entries of `models` that it calls. They are part of the property's identity. */
  models?(options: z.output<Schema>): string[]
  /** What else decides its outcomes, such as the text of a prompt. It is part of the property's identity. */
  identity?(options: z.output<Schema>): Json
  /** Finds what the schema cannot, such as a pattern that does not compile, while the suite loads. */
  inspect?(options: z.output<Schema>, suite: SuiteView): Issue[] | Promise<Issue[]>
  /** Runs once before the first check: loads libraries and starts processes. May throw a `UsageError`. */
  prepare?(options: z.output<Schema>, context: CheckContext): Promise<void>
  /** A match or a mismatch that no later call could undo. It still counts if the run then crashes. */
  final?: Final | ((options: z.output<Schema>) => Final | undefined)
  /** Looks at one run. */
  check?(run: Observation, options: z.output<Schema>, context: CheckContext): Found | Promise<Found>
  /** Looks at all runs of a case: takes a small value from each, then checks those together. */
  allRuns?: {
    /** For an oracle that also has `check`: whether these options ask for all runs. */
    applies?(options: z.output<Schema>): boolean
    observe(run: Observation, options: z.output<Schema>, context: CheckContext): Json | Promise<Json>
    check(values: Json[], options: z.output<Schema>): Match
  }
}

export type Oracle = Definition<z.ZodType>

export function defineOracle<Schema extends z.ZodType>(definition: Definition<Schema>): Oracle {
  return definition
}
