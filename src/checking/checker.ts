import type { Case } from '../domain/case.ts'
import { hostFor, type Host } from '../domain/host.ts'
import type { Json } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import { UsageError } from '../domain/problem.ts'
import { isInvariant } from '../domain/property.ts'
import type { CheckedRun, Outcome } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { caseOutcomes } from './case-outcomes.ts'
import type { Check } from './check.ts'
import { Claims } from './claims.ts'
import { OwnMetrics } from './own-metrics.ts'
import { contextOf, findValue, type Checking, type Rule, Rules } from './rules.ts'
import { type CheckItem, RunChecks } from './run-checks.ts'
import { SharedValues } from './shared-values.ts'
import { runLimited, type Task } from './time-limit.ts'
import { Watch } from './watch.ts'

export interface Checker {
  /** Checks a batch, in its order. It may be called while an earlier call is pending, and with cases that are new to it. */
  check(items: CheckItem[]): Promise<CheckedRun[]>
  /** The outcomes of the properties that look at all runs, from the `observed` values of the case's runs. */
  checkCase(testCase: Case, observed: Record<string, Json[]>): Record<string, Outcome>
  /** The invariants of a case that may rest on its calls, or on the state that those leave. */
  invariantsOnCalls(testCase: Case): string[]
  /** Whether the checks of a case wait for a model. */
  asksModels(testCase: Case): boolean
  warnings(): Notice[]
  close(): Promise<void>
}

export interface CheckerOptions {
  /** Whether one violation of this property surely blocks. No model is then asked about the run. */
  blocksAlready?: ((testCase: Case, propertyId: string) => boolean) | undefined
  baselineOutput?: ((testCase: Case) => string | undefined) | undefined
  onReading?: Checking['onReading']
  /** It learns the personal data that the checks find. */
  redactor?: Redactor
}

/** Prepares the oracles of these cases. Throws a `UsageError` for one that cannot start, before any run is paid for. */
export async function openChecker(
  suite: Suite,
  cases: Case[],
  host: Host,
  options: CheckerOptions = {},
): Promise<Checker> {
  const job: Checking = {
    suite,
    host: hostFor(suite, host),
    watch: new Watch(),
    shared: new SharedValues(),
    baselineOutput: options.baselineOutput,
    onReading: options.onReading,
    conceal: options.redactor?.learn,
  }
  const rules = new Rules(job)
  const claims = new Claims(suite.claims)
  const metrics = new OwnMetrics(suite, claims, job.watch)

  /** Resolves once the oracles of these cases are prepared, or marked as broken. */
  async function prepare(some: Iterable<Case>): Promise<Rule[]> {
    const preparing = new Set<Rule>()
    for (const testCase of some) {
      for (const rule of rules.of(testCase)) {
        if (!rule.oracle.prepare || rule.options === undefined) continue
        rule.prepared ??= prepareRule(rule, testCase, job)
        preparing.add(rule)
      }
    }
    for (const { prepared } of preparing) await prepared
    return [...preparing]
  }

  function checkFree(runs: RunChecks[]): void {
    const tasks: Task[] = []
    for (const run of runs) {
      job.watch.calls(run.item.run.tool_calls)
      if (!run.item.run.error) {
        claims.schedule(run.views.whole, tasks)
        metrics.schedule(run.views.whole, run.metrics, tasks)
      }
      for (const { rule, checks } of run.slots) {
        for (const check of checks) {
          claims.schedule(check.view, tasks)
          if (check.original) claims.schedule(check.original, tasks)
          if (rule.cost === 'free') tasks.push(check)
        }
      }
    }
    runLimited(tasks)
  }

  function isOpen(run: RunChecks): boolean {
    const blocks = ({ property }: Rule): boolean =>
      isInvariant(property) && options.blocksAlready?.(run.item.case, property.id) === true
    return !run.failed().some(blocks)
  }

  async function checkPaid(checks: Check[]): Promise<void> {
    await Promise.all(checks.filter(({ rule }) => rule.modelClaims.length > 0).map((check) => check.askClaims(claims)))
    runLimited(checks)
    await settled(checks)
  }

  /** Invariants come first, since the violation of one saves the other calls. */
  async function askModels(run: RunChecks): Promise<void> {
    const checks = checksOf([run], 'model')
    if (isOpen(run)) await checkPaid(checks.filter(({ rule }) => isInvariant(rule.property)))
    if (!isOpen(run)) return
    const measuring = run.item.run.error
      ? undefined
      : metrics.ask(run.views.whole, run.metrics, run.context(run.item.case, findValue))
    await Promise.all([checkPaid(checks.filter(({ rule }) => !isInvariant(rule.property))), measuring])
  }

  async function check(items: CheckItem[]): Promise<CheckedRun[]> {
    await prepare(new Set(items.map((item) => item.case)))
    const runs = items.map((item) => new RunChecks(item, rules.of(item.case), job))
    checkFree(runs)
    await Promise.all([settled(checksOf(runs, 'free')), checkPaid(checksOf(runs, 'process'))])
    const judged = runs.filter(({ slots }) => metrics.needModel || slots.some(({ rule }) => rule.cost === 'model'))
    await Promise.all(judged.map(askModels))
    host.signal.throwIfAborted()
    return runs.map((run) => run.finish())
  }

  const unusable = (await prepare(cases)).filter(({ broken }) => broken !== undefined)
  if (unusable.length > 0) {
    await job.shared.close()
    throw problemsOf(unusable)
  }
  return {
    check,
    checkCase: (testCase, observed) => caseOutcomes(rules.of(testCase), observed, job.watch),
    invariantsOnCalls: (testCase) =>
      rules.of(testCase).flatMap((rule) => (isInvariant(rule.property) && readsCalls(rule) ? rule.property.id : [])),
    asksModels: (testCase) => metrics.needModel || rules.of(testCase).some(({ cost }) => cost === 'model'),
    warnings: () => [...job.watch.warnings(), ...(options.redactor?.warnings() ?? [])],
    close: () => job.shared.close(),
  }
}

async function prepareRule(rule: Rule, testCase: Case, job: Checking): Promise<void> {
  try {
    await rule.oracle.prepare?.(rule.options, contextOf(job, testCase, rule.valueAt))
  } catch (error) {
    rule.broken = error
  }
}

/** The problems of all the rules, each once and with a place. Anything else that was thrown stands as it is. */
function problemsOf(rules: Rule[]): unknown {
  const other = rules.find(({ broken }) => !(broken instanceof UsageError))
  if (other) return other.broken
  const problems = rules.flatMap(({ broken, property }) =>
    (broken as UsageError).problems.map((problem) => ({ ...problem, place: problem.place ?? property.place })),
  )
  return new UsageError([...new Map(problems.map((problem) => [problem.message, problem])).values()])
}

function readsCalls({ oracle, needs }: Rule): boolean {
  return oracle.readsAll === true || needs.some(([name]) => name === 'tool_calls' || name === 'state')
}

function checksOf(runs: RunChecks[], cost: Rule['cost']): Check[] {
  const found: Check[] = []
  for (const { slots } of runs) for (const { rule, checks } of slots) if (rule.cost === cost) found.push(...checks)
  return found
}

async function settled(checks: Check[]): Promise<void> {
  for (const { pending } of checks) if (pending) await pending
}
