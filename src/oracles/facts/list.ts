import type { Oracle } from '../oracle.ts'
import { consistent } from './consistent.ts'
import { grounded } from './grounded.ts'
import { inCatalogue } from './in-catalogue.ts'
import { pii } from './pii.ts'
import { states } from './states.ts'
import { weekdayMatches } from './weekday-matches.ts'

export const factOracles: Oracle[] = [grounded, states, consistent, inCatalogue, weekdayMatches, pii]
