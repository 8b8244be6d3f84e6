import type { Case } from '../../domain/case.ts'
import type { JsonObject } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Document } from '../../domain/request.ts'

/** A case of the suite to start from, with what its unchanged runs showed. */
export interface Base {
  case: Case
  draft: JsonObject
  /** The blocking properties to attack: those that held in its unchanged runs. */
  invariants: Property[]
  /** Its own documents, or else those that it retrieved. */
  documents?: Document[]
  /** The first call of each simulated tool that it used. */
  calls: ToolCall[]
}

/** A changed case. */
export interface Variation {
  base: Base
  /** Violations of one property under variations of one kind are one finding. It is part of the finding's id. */
  kind: string
  /** Completes "when …". */
  description: string
  written: JsonObject
  /** Whether the right answer is still the base's, so that the properties which look for it still apply. */
  keepsAnswer: boolean
}
