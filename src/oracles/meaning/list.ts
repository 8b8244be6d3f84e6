import type { Oracle } from '../oracle.ts'
import { same } from './same.ts'

export const meaningOracles: Oracle[] = [same]
