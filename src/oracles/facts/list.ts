import type { Oracle } from '../oracle.ts'

export const factOracles: Oracle[] = []
