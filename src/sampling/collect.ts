import type { Order } from '../domain/tally.ts'
import { caseByCase, evenly, runsIn } from './plan.ts'
import { type Sampling, Side, type SideSpec } from './side.ts'
import { addSpent, NOTHING_SPENT, type Spent } from './spend.ts'

/** Runs to make on one side. */
export interface Turn {
  side: Side
  orders: Order[]
  /** What the progress line calls them. */
  stage: string
  /** Default: the job's. Sides that share a seed are given the same seeds, run for run. */
  seed?: number
}

/** The sides of one job, which share its budget, its seed and today's properties. */
export class Sides {
  readonly sampling: Sampling
  readonly #seed: number
  readonly #all: Side[] = []

  constructor(sampling: Sampling, seed: number) {
    this.sampling = sampling
    this.#seed = seed
  }

  add(spec: SideSpec, own?: Partial<Sampling>): Side {
    const side = new Side(spec, { ...this.sampling, ...own })
    this.#all.push(side)
    return side
  }

  /**
   * Makes the runs that a schedule asks for, turn by turn. A schedule reads the tallies between turns, so it is usually
   * a generator. Returns false if the budget ended first.
   */
  async collect(schedule: Iterable<Turn> | AsyncIterable<Turn>): Promise<boolean> {
    const plan = this.sampling.meter.admit ? evenly : caseByCase
    for await (const { side, orders, stage, seed = this.#seed } of schedule) {
      const planned = runsIn(orders)
      if (planned === 0) continue
      for (const other of this.#all) if (other !== side && (side.exclusive || other.exclusive)) await other.rest()
      if (!(await side.make(plan(orders, seed), { stage: { name: stage, planned } }))) return false
    }
    return true
  }

  spent(): Spent {
    return this.#all.map(({ ledger }) => ledger.spent()).reduce(addSpent, NOTHING_SPENT)
  }

  /** Stops their targets, which start again if they are asked for more runs. */
  async rest(): Promise<void> {
    await Promise.all(this.#all.map((side) => side.rest()))
  }

  async close(): Promise<void> {
    await Promise.all(this.#all.map((side) => side.close()))
  }
}
