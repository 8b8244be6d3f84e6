import type { Oracle } from '../oracle.ts'

export const retrievalOracles: Oracle[] = []
