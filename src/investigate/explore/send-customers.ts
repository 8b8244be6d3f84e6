import { ModelError, type ModelClient } from '../../models/model-client.ts'
import { wordingOf } from '../wording-of.ts'
import { demandsAnswer } from '../written-properties.ts'
import type { Base } from './base.ts'
import { converses, playCustomer } from './customer.ts'
import type { Expedition } from './expedition.ts'
import { goalAgainst } from './goals.ts'

const VISITS_A_GOAL = 3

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
