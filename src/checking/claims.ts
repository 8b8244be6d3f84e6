import { asText, type Json } from '../domain/json.ts'
import { messageOf } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { ExpressionError } from '../expressions/expression-error.ts'
import { compileExpression } from '../expressions/expression.ts'
import { askModel } from '../oracles/claims/ask-model.ts'
import { type ClaimSpec, modelOfClaim, sourceOfClaim } from '../oracles/claims/schema.ts'
import { takeClaim } from '../oracles/claims/take-claim.ts'
import { type CheckContext, CheckError } from '../oracles/oracle.ts'
import { type Need, needsOf, requireEvidence } from './needs.ts'
import { Patience } from './patience.ts'
import { findValue } from './rules.ts'
import type { Task } from './time-limit.ts'
import type { View } from './views.ts'

interface Claim {
  name: string
  spec: ClaimSpec
  model: string | undefined
  needs: Need[]
  patience: Patience
}

function sourceOn({ observation }: View, claim: Claim): Json | undefined {
  requireEvidence(observation, claim.needs)
  return findValue(sourceOfClaim(claim.spec), observation)
}

/** Throws for the first of these claims that could not be extracted. */
export function requireClaims(view: View, names: readonly string[]): void {
  for (const name of names) {
    const error = view.claimErrors?.get(name)
    if (error instanceof ExpressionError) throw error
    if (error) throw new CheckError(`The claim ${code(name)} could not be extracted. ${messageOf(error)}`)
  }
}

/** Puts the suite's claims into observations. */
export class Claims {
  readonly #claims: Claim[]

  constructor(specs: Record<string, ClaimSpec>) {
    this.#claims = Object.entries(specs).map(([name, spec]) => {
      const needs = needsOf(compileExpression(sourceOfClaim(spec)).reads)
      return { name, spec, model: modelOfClaim(spec), needs, patience: new Patience() }
    })
  }

  /** Adds the tasks that extract the claims which need no model, unless the view has had them. */
  schedule(view: View, tasks: Task[]): void {
    if (view.observation.claims) return
    const claims: Record<string, Json> = (view.observation.claims = {})
    if (this.#claims.length === 0) return
    const errors = (view.claimErrors = new Map<string, unknown>())
    for (const claim of this.#claims) {
      if (claim.model !== undefined) continue
      function run(): void {
        try {
          claim.patience.begin()
          claims[claim.name] = takeClaim(claim.spec, sourceOn(view, claim))
        } catch (error) {
          errors.set(claim.name, error)
        }
      }
      tasks.push({ run, timedOut: () => void errors.set(claim.name, claim.patience.timedOut()) })
    }
  }

  /** Has a model extract these claims, each once for a view. */
  async ask(view: View, names: readonly string[], context: CheckContext): Promise<void> {
    const asked = (view.asked ??= new Map())
    for (const claim of this.#claims) {
      if (!names.includes(claim.name) || asked.has(claim.name)) continue
      asked.set(
        claim.name,
        extract(view, claim, context).catch((error: unknown) => void view.claimErrors?.set(claim.name, error)),
      )
    }
    await Promise.all(names.flatMap((name) => asked.get(name) ?? []))
  }
}

async function extract(view: View, claim: Claim, context: CheckContext): Promise<void> {
  const source = sourceOn(view, claim)
  view.observation.claims![claim.name] =
    source === undefined ? null : await askModel(claim.spec, asText(source), context)
}
