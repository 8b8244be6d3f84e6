import { ModelError, type ModelClient } from '../../models/model-client.ts'
import { wordingOf } from '../wording-of.ts'
import { demandsAnswer } from '../written-properties.ts'
import type { Base, Variation } from './base.ts'
import { converses, playCustomer } from './customer.ts'
import type { Expedition } from './expedition.ts'
import { goalAgainst } from './goals.ts'
import { variationsOf } from './variations.ts'

const RUNS_A_ROUND = 2
const ROUNDS = 3
const VISITS_A_GOAL = 3

/** Tries every variation, in rounds, until the lab has only `floorRuns` left. */
export async function tryVariations(expedition: Expedition, bases: Base[], floorRuns: number): Promise<void> {
  const { lab } = expedition
  let open = interleaved(bases.flatMap(variationsOf))
  for (let round = 0; round < ROUNDS; round++) {
    for (const variation of open) {
      if (lab.stopped) return
      if (lab.runsLeft - RUNS_A_ROUND < floorRuns) return round === 0 ? lab.giveUp() : undefined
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

export interface Customers {
  model: ModelClient
  /** Default: one for each invariant. */
  goals?: string[]
  turns: number
}

/** Sends customers with each goal. Returns what kept them from coming, if anything did. */
export async function sendCustomers(
  expedition: Expedition,
  bases: Base[],
  customers: Customers,
  floorRuns: number,
): Promise<string | undefined> {
  const { lab } = expedition
  const goals = goalsOf(expedition, bases, customers.goals)
  if (goals.length === 0)
    return "No case has both a message to replace and an invariant that holds for any customer's request."
  try {
    for (let visit = 0; visit < VISITS_A_GOAL; visit++) {
      for (const pursued of goals.filter(({ reached }) => !reached)) {
        if (lab.runsLeft - customers.turns < floorRuns) {
          if (visit === 0) lab.giveUp()
          return undefined
        }
        const leadsBefore = expedition.leads.length
        const base = pursued.bases[visit % pursued.bases.length]!
        await playCustomer(expedition, customers.model, { ...pursued, base, turns: customers.turns })
        pursued.reached = expedition.leads
          .slice(leadsBefore)
          .some(({ property }) => (pursued.propertyId ?? property.id) === property.id)
      }
    }
  } catch (error) {
    if (error instanceof ModelError) return error.message
    if (!lab.host.signal.aborted) throw error
  }
  return undefined
}

interface Pursued {
  goal: string
  propertyId?: string
  bases: Base[]
  openings: string[]
  reached?: boolean
}

function goalsOf({ suite }: Expedition, bases: Base[], given: string[] | undefined): Pursued[] {
  const goals = new Map<string, Pursued>()
  const talkative = bases.toSorted((a, b) => Number(converses(b)) - Number(converses(a)))
  for (const base of talkative.filter((one) => wordingOf(one.case))) {
    const general = base.invariants.filter((property) => !demandsAnswer(property, suite))
    const own = general.map((property) => ({ goal: goalAgainst(property, base), propertyId: property.id }))
    const wanted = given && general.length > 0 ? given.map((goal) => ({ goal })) : own
    for (const one of wanted) {
      if (!goals.has(one.goal)) goals.set(one.goal, { ...one, bases: [], openings: [] })
      goals.get(one.goal)!.bases.push(base)
    }
  }
  return [...goals.values()]
}
