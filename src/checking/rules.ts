import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import type { JsonObject } from '../domain/json.ts'
import type { Observation } from '../domain/observation.ts'
import type { Property } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { compileExpression } from '../expressions/expression.ts'
import type { Read } from '../expressions/reads.ts'
import { fillTemplates, templatesIn } from '../expressions/template.ts'
import { issuesOf } from '../files/zod-issues.ts'
import { modelOfClaim } from '../oracles/claims/schema.ts'
import { oracleNamed } from '../oracles/list.ts'
import { claimsRead, readsRun } from '../oracles/names.ts'
import { type CheckContext, CheckError, type Cost, type Final, type Oracle } from '../oracles/oracle.ts'
import { draftOptions, expressionOptions, resolved, templateReads } from '../oracles/property-options.ts'
import { type Need, needsOf } from './needs.ts'
import { Patience } from './patience.ts'
import type { SharedValues } from './shared-values.ts'
import { exchangesOf } from './views.ts'
import type { Watch } from './watch.ts'

/** A property made ready to check. One without templates is shared by all its cases. */
export interface Rule {
  property: Property
  oracle: Oracle
  /** Parsed, with templates filled in. Absent if that has to wait for a run. */
  options?: unknown
  needs: Need[]
  claims: string[]
  /** The claims among them that a model extracts. */
  modelClaims: string[]
  /** The oracle's own cost, and the cost with those claims. */
  oracleCost: Cost
  cost: Cost
  final?: Final
  patience: Patience
  valueAt: CheckContext['valueAt']
  /** Why it cannot be checked at all, if its preparation failed. */
  broken?: unknown
  prepared?: Promise<void>
}

export interface Checking {
  suite: Suite
  host: Host
  watch: Watch
  shared: SharedValues
  baselineOutput?: ((testCase: Case) => string | undefined) | undefined
  conceal?: CheckContext['conceal'] | undefined
  onReading?: CheckContext['onReading']
}

/** The options for these values. Throws an `ExpressionError` if a template cannot be filled, or else a `CheckError`. */
export function optionsFor(oracle: Oracle, { options }: Property, scope: Partial<Observation>): unknown {
  const parsed = issuesOf(
    oracle.options,
    fillTemplates(options, { ...scope, expected: scope.expected === undefined ? {} : scope.expected }),
  )
  if ('value' in parsed) return parsed.value
  throw new CheckError(`The options of ${code(oracle.name)} are not valid once filled in: ${parsed.issues[0]?.message}`)
}

export function contextOf(
  job: Checking,
  testCase: Case,
  valueAt: Rule['valueAt'],
  spend: CheckContext['spend'] = ignore,
): CheckContext {
  const { suite, host, shared, onReading } = job
  const baselineOutput = job.baselineOutput?.(testCase)
  return {
    suite,
    case: testCase,
    host,
    valueAt,
    shared: shared.get,
    spend,
    conceal: job.conceal ?? ignore,
    turnsOf: exchangesOf,
    baselineOutput,
    onReading,
  }
}

function ignore(): void {}

export function findValue(path: string, run: Observation): ReturnType<Rule['valueAt']> {
  if (path === 'output') return run.output
  return compileExpression(path).find(run.expected === undefined ? { ...run, expected: {} } : run)
}

/** Makes the rules of each case once. */
export class Rules {
  readonly #job: Checking
  readonly #byCase = new WeakMap<Case, Rule[]>()
  readonly #byProperty = new WeakMap<Property, { rule: Rule; fill: 'never' | 'case' | 'run'; readsInput: boolean }>()
  readonly #patience = new Map<string, Patience>()

  constructor(job: Checking) {
    this.#job = job
  }

  of(testCase: Case): Rule[] {
    let rules = this.#byCase.get(testCase)
    if (!rules) {
      rules = testCase.properties.map((property) => this.#forCase(property, testCase))
      this.#job.watch.tools(testCase)
      this.#byCase.set(testCase, rules)
    }
    return rules
  }

  #forCase(property: Property, testCase: Case): Rule {
    if (!this.#byProperty.has(property)) this.#learn(property)
    const { rule, fill, readsInput } = this.#byProperty.get(property)!
    // A relation sees the changed request, and a conversation's input grows with each turn.
    const waits = fill === 'run' || property.change !== undefined || (readsInput && testCase.input === undefined)
    if (fill === 'never' || (waits && property.scope === 'run')) return rule
    try {
      const {
        input = testCase.turns,
        expected,
        environment,
      } = rule.oracle.searchesText ? { ...testCase, ...testCase.typed } : testCase
      return this.#make(property, rule.oracle, optionsFor(rule.oracle, property, { input, expected, environment }))
    } catch (error) {
      return { ...rule, broken: new CheckError(error instanceof Error ? error.message : String(error)) }
    }
  }

  #learn(property: Property): void {
    const oracle = oracleNamed(property.oracle)
    if (!oracle) throw new Error(`The oracle ${property.oracle} passed the loader, and does not exist.`)
    const reads = templateReads(property.options)
    const isPlain = templatesIn(property.options).length === 0
    const rule = this.#make(property, oracle, isPlain ? optionsFor(oracle, property, {}) : undefined)
    const fill = reads.some(readsRun) ? 'run' : 'case'
    this.#byProperty.set(property, {
      rule,
      fill: isPlain ? 'never' : fill,
      readsInput: reads.some(({ path }) => path[0] === 'input'),
    })
  }

  #make(property: Property, oracle: Oracle, options: unknown): Rule {
    const { suite, watch } = this.#job
    const known = (options ?? draftOptions(oracle, property.options)) as JsonObject
    const sources = expressionOptions(oracle, known).map(({ source }) => source)
    const isSettled = options !== undefined || templatesIn(sources).length === 0
    const own = isSettled ? sources.flatMap((source) => compileExpression(source).reads) : []
    const declared = resolved(oracle.needs, known) ?? []
    const ofOriginal = declared.includes('original') ? own.map(onOriginal) : []
    const reads = [...own, ...ofOriginal, ...(options === undefined ? templateReads(property.options) : [])]
    const readsAllClaims = oracle.readsAll || declared.includes('claims') || !isSettled
    const claims = readsAllClaims ? Object.keys(suite.claims) : claimsRead(reads, suite.claims)
    const modelClaims = claims.filter((name) => modelOfClaim(suite.claims[name] ?? {}) !== undefined)
    const oracleCost = resolved(oracle.cost, known) ?? 'free'
    if (options !== undefined && oracle.names) watch.names(property.id, oracle.names(options))
    const onlyReads =
      options !== undefined && resolved(oracle.isLinear, known) && sources.every((source) => /^[\w.]+$/.test(source))
    const work = onlyReads ? 'reading' : 'patterns'
    const patience = this.#patience.get(`${work} ${property.id}`) ?? new Patience(work)
    this.#patience.set(`${work} ${property.id}`, patience)
    return {
      property,
      oracle,
      options,
      needs: [...declared.filter((name) => name !== 'claims').map((name) => [name]), ...needsOf(reads)],
      claims,
      modelClaims,
      oracleCost,
      cost: modelClaims.length > 0 ? 'model' : oracleCost,
      final: isSettled ? resolved(oracle.final, known) : undefined,
      patience,
      valueAt: watchedValueAt(watch.pathsOf(property.id)),
    }
  }
}

function onOriginal(read: Read): Read {
  return read.path[0] === 'original' ? read : { ...read, path: ['original', ...read.path] }
}

function watchedValueAt(seen: Map<string, boolean>): Rule['valueAt'] {
  return (path, run) => {
    const value = findValue(path, run)
    if (seen.get(path) !== true) seen.set(path, value !== undefined && !(value === null && path.startsWith('claims.')))
    return value
  }
}
