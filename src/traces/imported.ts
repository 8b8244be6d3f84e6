import type { Json } from '../domain/json.ts'
import type { Reply } from '../domain/reply.ts'
import type { Fault } from '../domain/run.ts'

/** A line of `imported.jsonl`: one trace, in the form of a recorded run. */
export interface Imported extends Reply {
  case_id: string
  /** What the user asked. */
  input?: Json
  latency_ms?: number
  error?: Fault
  /** The plain fields that stood beside a conversation, such as a score. */
  metadata?: Json
  /** What the trace did not hold. */
  lacks?: string[]
}
