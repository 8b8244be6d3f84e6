import type { JsonObject } from '../../domain/json.ts'
import type { Defaults } from './read-defaults.ts'

/** By a suite's `written`, which copies of the suite share: a derived case gets the very objects that its siblings have. */
export const knownDefaults = new WeakMap<JsonObject, Defaults>()
