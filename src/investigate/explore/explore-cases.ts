import type { Case } from '../../domain/case.ts'
import { seededRandom, shuffled } from '../../stats/random.ts'
import type { Base, Variation } from './base.ts'
import type { Expedition } from './expedition.ts'
import { type Finding, findingsOf } from './findings.ts'
import { type Customers, sendCustomers } from './send-customers.ts'
import { variationsOf } from './variations.ts'

/** The shares of the budget that must be left after each stage. The last is for confirming and shrinking. */
const LEFT_AFTER = { survey: 0.85, customers: 0.7, variations: 0.4 }

export async function exploreCases(
  expedition: Expedition,
  cases: Case[],
  customers?: Customers,
): Promise<{ findings: Finding[]; customersProblem?: string }> {
  const { lab } = expedition
  const budget = lab.runsLeft
  lab.stage = 'exploring'

  const surveyed: Base[] = []
  // In a random order, so that a suite too large for the budget is explored in another part each time.
  for (const testCase of shuffled(cases, seededRandom(lab.seed))) {
    if (lab.runsLeft < budget * LEFT_AFTER.survey) {
      expedition.skip(testCase, 'The budget did not reach it.')
      lab.giveUp()
    } else if (expedition.isSafe(testCase)) {
      const base = await expedition.survey(testCase)
      if (base) surveyed.push(base)
    }
  }
  const bases = surveyed.filter((base) => expedition.isSafe(base.case))

  const customersProblem =
    customers && bases.length > 0
      ? await sendCustomers(expedition, bases, customers, budget * LEFT_AFTER.customers)
      : undefined
  await tryVariations(expedition, bases, budget * LEFT_AFTER.variations)
  return { findings: await findingsOf(expedition), customersProblem }
}

const RUNS_A_ROUND = 2
const ROUNDS = 3

/** Tries every variation, in rounds, until the lab has only `floorRuns` left. */
async function tryVariations(expedition: Expedition, bases: Base[], floorRuns: number): Promise<void> {
  const { lab } = expedition
  let open = interleaved(bases.flatMap(variationsOf))
  for (let round = 0; round < ROUNDS; round++) {
    for (const variation of open) {
      if (lab.stopped) return
      if (lab.runsLeft - RUNS_A_ROUND < floorRuns) {
        if (round === 0) lab.giveUp()
        return
      }
      await expedition.attempt(variation, RUNS_A_ROUND)
    }
    const hit = new Set(expedition.leads.map((lead) => lead.variation))
    open = open.filter((variation) => !hit.has(variation))
  }
}

/** One of each kind, then a second of each: a budget that ends early has still tried every kind. */
function interleaved(variations: Variation[]): Variation[] {
  const seen = new Map<string, number>()
  const ranked = variations.map((variation) => {
    const rank = seen.get(variation.kind) ?? 0
    seen.set(variation.kind, rank + 1)
    return { variation, rank }
  })
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ variation }) => variation)
}
