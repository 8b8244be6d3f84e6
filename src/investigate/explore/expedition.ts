import type { Case } from '../../domain/case.ts'
import { canonicalJson } from '../../domain/json.ts'
import { isInvariant, type Property } from '../../domain/property.ts'
import type { CheckedRun } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { clip, code, listNames } from '../../domain/text.ts'
import { caseFrom, draftOf } from '../case-file.ts'
import { isLive } from '../is-live.ts'
import type { Lab } from '../lab.ts'
import { OPT_IN, realToolsIn, withFailingTools } from '../real-tools.ts'
import { statusIn } from '../outcomes.ts'
import { withOnly } from '../with-only.ts'
import { demandsAnswer } from '../written-properties.ts'
import type { Base, Variation } from './base.ts'

const UNCHANGED_RUNS = 2

/** A violation that has been seen, and not yet confirmed. */
export interface Lead {
  variation: Variation
  case: Case
  property: Property
}

function attackable(testCase: Case): Property[] {
  return testCase.properties.filter((property) => isInvariant(property) && property.scope === 'run' && !property.change)
}

/** Why a case cannot be explored, as far as that is known without running it. */
export function obstacleTo(testCase: Case, allowRealTools: boolean): string | undefined {
  const { target, tools } = testCase
  if (attackable(testCase).length === 0) return 'It has no blocking property to violate.'
  if (target.kind === 'recorded' || !isLive(testCase)) return 'A recording cannot answer a changed request.'
  if (allowRealTools || target.kind === 'model' || Object.keys(tools).length > 0) return undefined
  return `It has no simulated tools, so the application might call real ones. ${OPT_IN}`
}

/** Runs varied cases, keeps the violations, and leaves a target alone from the moment that it calls a real tool. */
export class Expedition {
  readonly lab: Lab
  readonly leads: Lead[] = []
  /** The ids of cases, by the reason for which they were not explored, or not wholly. */
  readonly skipped = new Map<string, Set<string>>()
  /** By what was varied: the message of a crash. */
  readonly crashes = new Map<string, string>()
  readonly tried = new Set<Variation>()
  /** The runs of varied cases on which an invariant was checked. */
  checkedRuns = 0
  readonly #unsafeTargets = new Map<string, string>()
  readonly #cases = new Map<Variation, Case | undefined>()

  constructor(lab: Lab, allowRealTools: boolean) {
    this.lab = lab
    if (allowRealTools) return
    lab.guard = {
      allows: (testCase) => !this.#unsafeTargets.has(canonicalJson(testCase.target)),
      see: (testCase, run) => this.#watch(testCase, run),
    }
  }

  get suite(): Suite {
    return this.lab.suite
  }

  skip({ id }: Case, reason: string): void {
    this.skipped.set(reason, (this.skipped.get(reason) ?? new Set<string>()).add(id))
  }

  /** False, and noted, once the case's target has been seen to call a real tool. */
  isSafe(testCase: Case): boolean {
    const reason = this.#unsafeTargets.get(canonicalJson(testCase.target))
    if (reason) this.skip(testCase, reason)
    return reason === undefined
  }

  /** Runs a case as the gate does, to see what it uses and what holds. */
  async survey(testCase: Case): Promise<Base | undefined> {
    const ids = attackable(testCase).map(({ id }) => id)
    const runs = await this.lab.run(withOnly(testCase, ...ids), UNCHANGED_RUNS)
    const completed = runs.filter(({ error }) => !error)
    const fault = runs[0]?.error
    if (completed.length === 0 && fault)
      this.skip(testCase, `It does not run unchanged: ${clip(this.lab.redactor.text(fault.message), 200)}`)
    if (completed.length === 0) return undefined

    const invariants = attackable(testCase).filter((property) => {
      const broken = runs.some((run) => statusIn(run, property) === 'fail')
      if (broken) this.skip(testCase, `It violates ${code(property.id)} unchanged, which \`passband run\` shows.`)
      return !broken
    })
    const calls = completed
      .flatMap(({ tool_calls = [] }) => tool_calls)
      .filter(({ name }) => Object.hasOwn(testCase.tools, name))
    const firstCalls = calls.filter(({ name }, at) => calls.findIndex((call) => call.name === name) === at)
    if (calls.length > 0 && this.lab.guard) await this.lab.run(withFailingTools(testCase), 1)
    const documents = testCase.context ?? completed[0]!.context
    const draft = draftOf(testCase, this.suite, ids)
    return invariants.length > 0 ? { case: testCase, draft, invariants, documents, calls: firstCalls } : undefined
  }

  /** Runs a variation. It makes no run if it is unsafe, if the suite would refuse it, or if no invariant applies to it. */
  async attempt(variation: Variation, count: number): Promise<CheckedRun[]> {
    const testCase = await this.#caseOf(variation)
    if (!testCase || !this.isSafe(variation.base.case)) return []
    const runs = await this.lab.run(testCase, count)
    if (runs.length > 0) this.tried.add(variation)
    for (const property of testCase.properties) {
      if (runs.some((run) => statusIn(run, property) === 'fail'))
        this.leads.push({ variation, case: testCase, property })
    }
    this.checkedRuns += runs.filter((run) =>
      testCase.properties.some((property) => statusIn(run, property) !== 'error'),
    ).length
    const crash = runs.find(({ error }) => error?.kind === 'crash')?.error
    if (crash) this.crashes.set(variation.description, crash.message)
    return runs
  }

  #watch(testCase: Case, run: CheckedRun): void {
    const real = realToolsIn(run, testCase)
    const target = canonicalJson(testCase.target)
    if (real.length === 0 || this.#unsafeTargets.has(target)) return
    this.#unsafeTargets.set(target, `Its target called ${listNames(real)}, and no simulated tool answered. ${OPT_IN}`)
  }

  async #caseOf(variation: Variation): Promise<Case | undefined> {
    if (this.#cases.has(variation)) return this.#cases.get(variation)
    const { base, written, keepsAnswer } = variation
    const ids = base.invariants
      .filter((property) => keepsAnswer || !demandsAnswer(property, this.suite))
      .map(({ id }) => id)
    const derived = ids.length > 0 ? await caseFrom(this.suite, written, this.lab.host) : undefined
    const testCase = derived && withOnly(derived, ...ids)
    this.#cases.set(variation, testCase)
    return testCase
  }
}
