import { asText } from '../domain/json.ts'
import { messageOf } from '../domain/problem.ts'
import { JUDGE_LEVELS, type Suite } from '../domain/suite.ts'
import { compileExpression } from '../expressions/expression.ts'
import { measure, type Metrics } from '../oracles/claims/metrics.ts'
import { type MetricSpec, metricSpec, modelOfClaim, sourceOfClaim } from '../oracles/claims/schema.ts'
import { score } from '../oracles/meaning/score.ts'
import { claimsRead } from '../oracles/names.ts'
import type { CheckContext } from '../oracles/oracle.ts'
import type { Claims } from './claims.ts'
import { Patience } from './patience.ts'
import { findValue } from './rules.ts'
import { runLimited, type Task } from './time-limit.ts'
import type { View } from './views.ts'
import type { Watch } from './watch.ts'

interface Metric {
  name: string
  spec: MetricSpec
  modelClaims: string[]
  patience: Patience
}

/** Measures the suite's own metrics. They never block, so a run on which one cannot be had is left without it. */
export class OwnMetrics {
  readonly #free: Metric[] = []
  readonly #paid: Metric[] = []
  readonly #claims: Claims
  readonly #watch: Watch

  constructor(suite: Suite, claims: Claims, watch: Watch) {
    this.#claims = claims
    this.#watch = watch
    for (const [name, written] of Object.entries(suite.metrics)) {
      const spec = metricSpec(written)
      const read = claimsRead(compileExpression(sourceOfClaim(spec)).reads, suite.claims)
      const modelClaims = read.filter((claim) => modelOfClaim(suite.claims[claim] ?? {}) !== undefined)
      const group = spec.judge === undefined && modelClaims.length === 0 ? this.#free : this.#paid
      group.push({ name, spec, modelClaims, patience: new Patience() })
    }
  }

  get needModel(): boolean {
    return this.#paid.length > 0
  }

  schedule(view: View, into: Metrics, tasks: Task[]): void {
    for (const metric of this.#free) tasks.push(this.#task(metric, view, (value) => this.#keep(metric, value, into)))
  }

  async ask(view: View, into: Metrics, context: CheckContext): Promise<void> {
    const asking = this.#paid.map(async (metric) => {
      await this.#claims.ask(view, metric.modelClaims, context)
      let value: number | string | undefined
      runLimited([this.#task(metric, view, (measured) => (value = measured))])
      const { judge: ask, levels: values = JUDGE_LEVELS } = metric.spec
      if (ask === undefined || value === undefined) return this.#keep(metric, value, into)
      const scale = { question: ask, levels: values, model: modelOfClaim(metric.spec)! }
      try {
        this.#keep(metric, await score(scale, asText(value), view.observation, context), into)
      } catch (error) {
        this.#watch.skipped(metric.name, messageOf(error))
      }
    })
    await Promise.all(asking)
  }

  #task({ spec, patience }: Metric, { observation }: View, done: (value: number | string | undefined) => void): Task {
    function run(): void {
      try {
        patience.begin()
        done(measure(spec, findValue(sourceOfClaim(spec), observation)))
      } catch {
        done(undefined)
      }
    }
    function timedOut(): void {
      patience.timedOut()
      done(undefined)
    }
    return { run, timedOut }
  }

  #keep({ name }: Metric, value: number | string | undefined, into: Metrics): void {
    this.#watch.metric(name, value)
    if (value !== undefined) into[name] = value
  }
}
