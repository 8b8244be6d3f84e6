import type { Oracle } from '../oracle.ts'

export const meaningOracles: Oracle[] = []
