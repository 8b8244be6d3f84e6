import type { Json, JsonObject } from './json.ts'

/** A simulated tool. */
export interface ToolSpec {
  description?: string
  parameters?: JsonObject
  result?: Json
  fault?: 'rate_limit' | 'error' | 'timeout' | 'empty' | 'malformed'
}

/** The loopback proxy between an application and its model. */
export interface GatewaySpec {
  /** The replies of a scripted model, in order. */
  script?: Json[]
}

/** A target's second argument. */
export interface World {
  /** Calls a simulated tool. The call enters the trace by itself. */
  tool(name: string, args?: Json): Promise<Json>
  /** The case's `environment.clock`, or else the real time. */
  now(): Date
}
